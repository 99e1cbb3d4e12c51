// Errors, warnings and notes, with their cells and their remedies. Their own words are English.

import { button, formColumn, formText, inlineForm } from "./controls.js";
import { unfinishedNotices } from "./rule-classes.js";
import { edit, look, setOptions, store, valuesOf } from "./store.js";
import { h } from "./vendor/preact.js";
import { columnTitle, say } from "./words.js";

/** The kinds of value that a remedy may ask for, and that only a file can give. */
const PATH_KINDS = ["FILE", "DIR", "TABLE", "SUMMARY"];
/** With these, a remedy that asks for an ID column means a further one. */
const ID_REPEATS = ["duplicate_id", "shared_id"];

/** @type {Record<string, string>} The usual first errors are only questions, by the option that answers them. */
const QUESTIONS = { score: "page-which-score", id: "page-which-id", sheet: "page-which-sheet" };

export function Problems() {
  const { refusals, state } = store;
  const serious = [...refusals, ...state.problems.filter((problem) => problem.level !== "info")];
  // The rule's own step has these beside the boxes.
  const notices = store.view.tab === "rule" ? [] : unfinishedNotices();
  if (state.job.has_lost_corrections) notices.push(say("page-lost-corrections"));
  const drawNotice = (/** @type {string} */ text) =>
    h("div", { class: "problem warning" }, h("p", null, h("strong", null, say("page-warning")), text));
  return h("div", { class: "problems", role: "alert" }, serious.map(drawProblem), notices.map(drawNotice));
}

export function notes() {
  const all = store.state.problems.filter((problem) => problem.level === "info");
  const summary = h("summary", null, say("page-notes", { count: all.length }));
  return all.length > 0 && h("details", { class: "notes" }, summary, h("div", null, all.map(drawProblem)));
}

/** @param {Problem} problem */
function asQuestion(problem) {
  const isOpenChoice = ["missing_column", "ambiguous_column", "bad_sheet"].includes(problem.code);
  const remediesFor = (/** @type {string} */ option) =>
    problem.remedies.filter((remedy) => option in { ...remedy.options, ...remedy.asks });
  const option = Object.keys(QUESTIONS).find((option) => remediesFor(option).includes(problem.remedies[0]));
  if (!isOpenChoice || !option || option in store.state.job.options) return null;
  const all = remediesFor("all_sheets")[0]?.options;
  return h(
    "div",
    { class: "problem question" },
    h("strong", null, say(QUESTIONS[option])),
    remediesFor(option).map((remedy) => control(remedy, problem, true)),
    all && button(say("page-all-sheets"), () => setOptions(all)),
  );
}

/** @param {Problem} problem */
export function drawProblem(problem) {
  return asQuestion(problem) ?? asStatement(problem);
}

/** @param {Problem} problem */
function asStatement(problem) {
  const { level, message, cells, remedies } = problem;
  const heading = { error: "page-error", warning: "page-warning", info: "page-note" }[level ?? "error"];
  const inFiles = cells.filter((cell) => store.state.job.files.some((file) => file.name === cell.file));
  const dismiss = () => {
    store.refusals = store.refusals.filter((other) => other !== problem);
    store.redraw();
  };
  return h(
    "div",
    { class: `problem ${level ?? "error"}` },
    h(
      "p",
      null,
      h("strong", null, say(heading)),
      h("span", { lang: "en", dir: "ltr" }, message),
      inFiles.map(showButton),
      store.refusals.includes(problem) && button(say("page-close"), dismiss, { class: "link" }),
    ),
    remedies.length > 0 &&
      h(
        "ul",
        null,
        [...Map.groupBy(remedies, (remedy) => remedy.text)].map(([text, alike]) =>
          h(
            "li",
            null,
            h("span", { class: "advice", lang: "en", dir: "ltr" }, text),
            alike.map((remedy) => control(remedy, problem, alike.length > 1)),
          ),
        ),
      ),
  );
}

/** @param {Cell} cell */
function showButton({ file, sheet, line }) {
  const show = () => look({ tab: "sheet", table: { file, sheet, around: line } });
  return button(say("page-show-row", { line: String(line) }), show, { class: "link" });
}

/**
 * The button or the small form that applies a remedy, if the page can.
 * @param {Remedy} remedy
 * @param {Problem} problem
 * @param {boolean} isChoice Whether its button needs its value, to tell it from others.
 */
function control({ options = {}, asks = {} }, problem, isChoice) {
  const [option, kind] = Object.entries(asks)[0] ?? [];
  if (option === "rejects") return button(say("page-apply"), () => edit(() => [{ set_bad_rows_aside: true }]));
  if (store.refusals.includes(problem) || PATH_KINDS.includes(kind)) return null;
  if (option) {
    const isFurther = option === "exclude" || (option === "id" && ID_REPEATS.includes(problem.code));
    const earlier = (/** @type {State} */ state) => (option === "id" ? state.chosen.id : valuesOf(state, option));
    const input = kind === "COL" ? formColumn() : formText("column", say("page-value"), kind);
    return inlineForm(say("page-apply"), [input], ({ column: value }) =>
      setOptions((state) => ({ ...options, [option]: isFurther ? [...earlier(state), value] : value })),
    );
  }
  const values = Object.values(options);
  if (values.length === 0) return null;
  // Remedies that also move the header differ in their score.
  const shown = values.length === 1 ? values[0] : options.score;
  const label =
    isChoice && shown && shown !== true ? [shown].flat().map(String).map(columnTitle).join(", ") : say("page-apply");
  return button(label, () => setOptions(options), { class: "value" });
}
