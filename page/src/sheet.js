// The second step: each file as it stands, with what was made of every row and column.

import { Loaded, button, changeList, checkbox, choiceOption, fold, hint, select, textOption } from "./controls.js";
import { filesInOrder } from "./files.js";
import { drawProblem } from "./problems.js";
import { withScores } from "./rule-score.js";
import { act, columnsFor, look, post, setOptions, store, valuesOf, withQuery } from "./store.js";
import { Fragment, h } from "./vendor/preact.js";
import { columnTitle, count, say } from "./words.js";

/** @type {Record<Judgement, string>} */
const JUDGEMENTS = {
  header: "page-row-header",
  student: "page-row-student",
  unplaced: "page-row-unplaced",
  filtered: "page-row-filtered",
  set_aside: "page-row-set-aside",
  doubtful: "page-row-doubtful",
  bad: "page-row-bad",
};
const COLUMN_ROLES = /** @type {const} */ (["id", "name", "score"]);
const ROLE_NAMES = { id: "page-column-id", name: "page-column-name", score: "label-score" };
export const LAYOUT_OPTIONS = ["header_row", "rows", "decimal", "delimiter", "encoding", "pivot"];

/** @typedef {{ file: string, isCohort: boolean, names: (string | null)[], window: SheetWindow }} Shown */

export function Sheet() {
  const files = filesInOrder().filter(({ name, is_awaited }) => !is_awaited && !/\.(json|ftl)$/i.test(name));
  const { table } = store.view;
  const { name: file, role } = files.find(({ name }) => name === table.file) ?? files[0];
  const fileButton = (/** @type {{ name: string }} */ { name }) =>
    button(h("bdi", null, name), () => look({ table: { file: name } }), { "aria-pressed": name === file });
  const draw = (/** @type {string} */ text) => {
    const [names, window] = JSON.parse(text);
    return drawSheet({ file, isCohort: role === "input", names, window });
  };
  return h(
    "div",
    { class: "sheet" },
    h("h1", { class: "unseen" }, say("page-tab-sheet")),
    h(
      "div",
      { class: "bar" },
      h("div", { class: "switcher" }, files.map(fileButton)),
      chosenColumns(),
      role === "input" && layoutOptions(),
    ),
    h(Loaded, { key: file, url: withQuery("sheet", { ...table, file }), draw, fail: drawProblem }),
  );
}

/** The chosen columns may be far to the right, or in another file. */
function chosenColumns() {
  const describe = (/** @type {typeof COLUMN_ROLES[number]} */ role) =>
    h(
      "li",
      null,
      say(ROLE_NAMES[role]),
      h("b", null, columnsFor(store.state, role).map(columnTitle).join(" + ") || "–"),
    );
  return h(
    "div",
    { class: "grow" },
    h("ul", { class: "tally" }, COLUMN_ROLES.map(describe)),
    hint(say("page-sheet-lead")),
  );
}

function layoutOptions() {
  const detected = say("page-detected");
  const boxes = [
    textOption(say("page-header-row"), "header_row", detected),
    hint(say("page-header-row-hint")),
    textOption(say("page-student-rows"), "rows", detected),
    choiceOption(say("page-decimal"), "decimal", [
      ["", detected],
      ["point", "7.5"],
      ["comma", "7,5"],
    ]),
    textOption(say("page-delimiter"), "delimiter", detected),
    textOption(say("page-encoding"), "encoding", detected),
    textOption(say("page-pivot"), "pivot"),
    hint(say("page-pivot-hint")),
  ];
  return fold(say("page-layout"), LAYOUT_OPTIONS, h("div", { class: "popup" }, ...boxes));
}

/** @param {Shown} shown */
function drawSheet(shown) {
  const { window } = shown;
  const width = Math.max(window.columns.length, ...window.rows.map((row) => row.cells.length));
  const fields = Array.from({ length: width }, (_, field) => field);
  const headings = h(
    "tr",
    null,
    h("th", { class: "line" }, say("page-row")),
    h("th", { class: "judgement" }, say("page-read-as")),
    fields.map((field) => columnHeading(window.columns[field], field)),
  );
  return h(
    Fragment,
    null,
    shown.names.length > 1 && sheetBar(shown),
    h(
      "div",
      { class: "grid", tabIndex: 0, role: "region", "aria-label": shown.file, key: `${window.sheet} ${window.from}` },
      h(
        "table",
        null,
        h("thead", null, headings),
        h(
          "tbody",
          null,
          window.rows.map((row) => drawRow(shown, row, fields)),
        ),
      ),
    ),
    footer(shown),
  );
}

/** @param {Shown} shown */
function sheetBar({ file, isCohort, names, window }) {
  const isRead = (/** @type {string | null} */ name) =>
    store.state.read.some(([other, sheet]) => other === file && sheet === name);
  const sheetButton = (/** @type {string | null} */ sheet) =>
    button([isRead(sheet) && "✓ ", h("bdi", null, sheet)], () => look({ table: { file, sheet } }), {
      "aria-pressed": sheet === window.sheet,
    });
  const setRead = (/** @type {boolean} */ isWanted) => {
    const sheet = names.filter((name) => (name === window.sheet ? isWanted : isRead(name))).map(String);
    look({ table: { file, sheet: window.sheet } });
    return setOptions({ sheet, all_sheets: null });
  };
  return h(
    "div",
    { class: "bar" },
    h("div", { class: "switcher small" }, names.map(sheetButton)),
    isCohort && checkbox(say("page-read-sheet"), isRead(window.sheet), setRead),
  );
}

/**
 * @param {string | undefined} column
 * @param {number} field
 */
function columnHeading(column, field) {
  if (!column) return h("th", null, h("span", { class: "name" }, `@${field + 1}`));
  const role = COLUMN_ROLES.find((role) => columnsFor(store.state, role).includes(column));
  const roles = COLUMN_ROLES.map((role) => /** @type {[string, string]} */ ([role, say(ROLE_NAMES[role])]));
  const label = { "aria-label": say("page-use-of", { column }) };
  const chooser = select(
    role ?? "",
    [["", "–"], ...roles],
    (chosen) => setOptions((state) => giveRole(state, column, chosen)),
    label,
  );
  return h(
    "th",
    { class: role && "chosen" },
    h("span", { class: "name", dir: "auto", title: column }, columnTitle(column)),
    store.state.columns.includes(column) && chooser,
  );
}

/**
 * @param {State} state
 * @param {string} column
 * @param {string} chosen
 */
function giveRole(state, column, chosen) {
  /** @type {Patch} */
  const patch = {};
  for (const role of COLUMN_ROLES) {
    const now = columnsFor(state, role);
    if (role !== chosen && !now.includes(column)) continue;
    // A person's choice takes the place of a guess, and adds to their own earlier choices.
    const others = role in state.job.options ? now.filter((other) => other !== column) : [];
    const columns = role === chosen ? [...others, column] : others;
    Object.assign(patch, role === "score" ? withScores(state, columns) : { [role]: columns });
  }
  return patch;
}

/**
 * @param {Shown} shown
 * @param {SheetRow} row
 * @param {number[]} fields
 */
function drawRow(shown, row, fields) {
  const { file, window } = shown;
  const { line, remark, cells } = row;
  const doubts = store.state.problems
    .filter((problem) => problem.level !== "info")
    .flatMap((problem) => problem.cells)
    .filter((cell) => cell.file === file && cell.sheet === window.sheet && cell.line === line);
  const atFault = [remark?.column, ...doubts.map((cell) => cell.column)].filter(Boolean);
  const isSought = store.view.table.around === line;
  const classes = [remark?.judgement, doubts.length > 0 && "flagged", isSought && "sought"];
  const cell = (/** @type {number} */ field) =>
    h("td", { dir: "auto", class: atFault.includes(window.columns[field]) ? "at-fault" : undefined }, cells[field]);
  return h(
    "tr",
    { key: line, class: classes.filter(Boolean).join(" "), ref: isSought ? scrollTo : undefined },
    h(
      "th",
      { class: "line", scope: "row" },
      doubts.length > 0 && h("span", { role: "img", "aria-label": say("page-warning") }, "⚠ "),
      line,
    ),
    h(
      "td",
      { class: "judgement" },
      judgementControl(shown, row),
      row.reason && h("span", { class: "why" }, row.reason),
      remark?.why && h("span", { class: "why", lang: "en", dir: "ltr" }, remark.why),
    ),
    fields.map(cell),
  );
}

/** @param {HTMLElement | null} row */
function scrollTo(row) {
  if (row) requestAnimationFrame(() => row.scrollIntoView({ block: "center" }));
}

/**
 * The row's judgement, in a list with the corrections that it can take.
 * @param {Shown} shown
 * @param {SheetRow} row
 */
function judgementControl(shown, row) {
  const now = row.remark ? say(JUDGEMENTS[row.remark.judgement]) : "–";
  const all = corrections(shown, row);
  if (all.length === 0) return h("span", { class: "verdict" }, now);
  const choices = all.map(([id], index) => /** @type {[string, string]} */ ([String(index), `→ ${say(id)}`]));
  const attributes = { class: "verdict", "aria-label": say("page-row-is", { line: String(row.line) }) };
  return select("", [["", now], ...choices], (index) => all[Number(index)][1](), attributes);
}

/**
 * @param {Shown} shown
 * @param {SheetRow} row
 * @returns {[string, () => unknown][]} The message that names each correction, and what it does.
 */
function corrections({ file, isCohort, window }, { line, remark, cells }) {
  const { state } = store;
  const judgement = remark?.judgement;
  if (!isCohort) return [];
  const idCells = state.chosen.id.map((column) => cells[window.columns.indexOf(column)]?.trim());
  const id = idCells.every(Boolean) ? idCells.join("/") : "";
  const cohort = state.job.files.filter(({ role }) => role === "input").map(({ name }) => name);
  // The students' lines can be named only for a cohort of one table. In any other, a row is left out by its ID.
  const isOneTable = state.read.filter(([name]) => cohort.includes(name)).length === 1;
  const setLines = (/** @type {boolean} */ is_student) => () =>
    act(() => post("correct", { file, sheet: window.sheet, line, is_student }));
  const filter = `${state.chosen.id[0]}!=${id}`;
  const add = (/** @type {string} */ option, /** @type {string} */ value) => () =>
    changeList(option, (values) => [...values, value]);
  const remove = (/** @type {string} */ option, /** @type {string} */ value) => () =>
    changeList(option, (values) => values.filter((other) => other !== value));

  /** @type {[string, () => unknown][]} */
  const all = [];
  const isCounted = judgement && !["header", "set_aside"].includes(judgement);
  if (valuesOf(state, "exclude").includes(id)) all.push(["page-is-student", remove("exclude", id)]);
  else if (valuesOf(state, "where").includes(filter)) all.push(["page-is-student", remove("where", filter)]);
  else if (isOneTable && (judgement === "doubtful" || (judgement === "set_aside" && line > window.header_end))) {
    all.push(["page-is-student", setLines(true)]);
  }
  if (isCounted && isOneTable) all.push(["page-is-no-student", setLines(false)]);
  else if (isCounted && id && idCells.length === 1) all.push(["page-is-no-student", add("where", filter)]);
  if (id && isCounted && judgement !== "unplaced") all.push(["page-is-absent", add("exclude", id)]);
  if (window.has_header_row) {
    const header_row = judgement === "header" ? 0 : line;
    // Another header gives the columns other names, so what was said of the old ones goes.
    const unnamed = { id: null, name: null, score: null, rows: null };
    all.push([header_row ? "page-is-header" : "page-is-no-header", () => setOptions({ header_row, ...unnamed })]);
  }
  return all;
}

/** @param {Shown} shown */
function footer({ file, window }) {
  const { sheet, from, size, total, rows } = window;
  const { only_remarks = false } = store.view.table;
  const turn = (/** @type {number} */ from) => () => look({ table: { file, sheet, from, only_remarks } });
  const tally = Object.entries(window.counts)
    .filter(([judgement]) => judgement !== "header")
    .map(([judgement, number]) =>
      h("li", { class: judgement }, say(JUDGEMENTS[/** @type {Judgement} */ (judgement)]), h("b", null, count(number))),
    );
  return h(
    "div",
    { class: "bar" },
    h("ul", { class: "tally grow" }, tally),
    window.has_more_columns && hint(say("page-more-columns")),
    checkbox(say("page-only-remarks"), only_remarks, (only_remarks) => look({ table: { file, sheet, only_remarks } })),
    total > size && [
      button(say("page-earlier"), turn(from - size), { disabled: from === 0 }),
      h("span", null, say("page-rows-shown", { first: from + 1, last: from + rows.length, count: total })),
      button(say("page-later"), turn(from + size), { disabled: from + size >= total }),
    ],
  );
}
