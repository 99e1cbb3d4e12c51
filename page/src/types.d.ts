// What the program sends and takes. The Rust types of the same names are in src/ui/.

type Child = import("preact").ComponentChildren;

/** Options under their names in a rule file. The program sends numbers as text. */
type Options = Record<string, string | string[] | boolean | undefined>;
/** Null takes an option out. */
type Patch = Record<string, string | number | string[] | boolean | null>;

type FileRole = "input" | "join" | "keep" | "sizes_from" | "cutoffs_from" | "lang" | "unused";
type Judgement = "header" | "student" | "unplaced" | "filtered" | "set_aside" | "doubtful" | "bad";
type Tab = "files" | "sheet" | "rule" | "classes" | "print";

interface Move {
  id: string[];
  to: string;
}

interface Job {
  files: { name: string; role: FileRole; is_awaited: boolean }[];
  options: Options;
  language: string | null;
  sets_bad_rows_aside: boolean;
  has_lost_corrections: boolean;
  moves: Move[];
  others_may_move: boolean;
}

type Edit =
  | { options: Patch }
  | { role: { file: string; role: string } }
  | { remove: string }
  | { set_bad_rows_aside: boolean }
  | { moves: Move[] }
  | { others_may_move: boolean }
  | "start_over";

interface Remedy {
  text: string;
  options?: Patch;
  asks?: Record<string, string>;
}

interface Cell {
  file: string;
  sheet: string | null;
  line: number;
  column: string | null;
}

interface Problem {
  /** Null for an error. */
  level: "warning" | "info" | null;
  code: string;
  message: string;
  remedies: Remedy[];
  cells: Cell[];
}

interface State {
  job: Job;
  can_undo: boolean;
  /** Whether the job has a cohort, and every file that it needs. */
  is_ready: boolean;
  /** The file and sheet of each table that was read. */
  read: [string, string | null][];
  columns: string[];
  /** The heading of each column that is named by its position, as in `@3`. */
  headings: Record<string, string>;
  chosen: { id: string[]; name: string[]; score: string[] };
  classes: string[] | null;
  problems: Problem[];
  report: string | null;
  rows: { placed: number; unplaced: number } | null;
  downloads: string[];
  max_file_size: number;
  languages: [string, string][];
  language: { tag: string; direction: string; messages: Record<string, string> };
}

interface SheetRow {
  line: number;
  cells: string[];
  remark: { judgement: Judgement; why: string | null; column: string | null } | null;
  reason: string | null;
}

interface SheetWindow {
  sheet: string | null;
  columns: string[];
  counts: Partial<Record<Judgement, number>>;
  from: number;
  total: number;
  size: number;
  header_end: number;
  has_header_row: boolean;
  has_more_columns: boolean;
  rows: SheetRow[];
}

interface Card {
  id: string[];
  group: string[];
  label: string;
  name: string;
  score: string | null;
  reason: string | null;
  is_moved: boolean;
  before: string | null;
}

interface Room {
  name: string | null;
  size: number;
  mean: string | null;
  found: number;
  students: Card[];
}

interface Board {
  groups: string[];
  rooms: Room[];
  displaced: number;
}

/** Where a person is looking. It lasts through a reload, and is no part of the job. */
interface View {
  tab: Tab;
  table: { file?: string; sheet?: string | null; from?: number; around?: number; only_remarks?: boolean };
  search: string;
  group: number;
  student: { label: string; group: string[] } | null;
  /** Seats or minimums that only some classes have so far, which the rule can't take yet. */
  unfinished: { sizes?: string[]; cutoffs?: string[] };
}
