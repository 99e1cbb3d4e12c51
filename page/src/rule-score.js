// The columns that make up the score, and how they count.

import { Text, changeList, checkbox, field, formColumn, inlineForm, removeButton, select } from "./controls.js";
import { columnsFor, setOptions, store, valuesOf } from "./store.js";
import { h } from "./vendor/preact.js";
import { say } from "./words.js";

/**
 * Makes these `columns` the score. Each keeps what was said of it, and a new one is like the first.
 * @param {State} state
 * @param {string[]} columns
 * @returns {Patch}
 */
export function withScores(state, columns) {
  const before = columnsFor(state, "score");
  const follow = (/** @type {string} */ option, /** @type {string | undefined} */ usual = undefined) => {
    const values = valuesOf(state, option);
    return values.length > 0 ? columns.map((column) => values[before.indexOf(column)] ?? usual ?? values[0]) : null;
  };
  const core = valuesOf(state, "core").filter((column) => columns.includes(column));
  return { score: columns, weights: follow("weights", "1"), out_of: follow("out_of"), range: follow("range"), core };
}

/**
 * @param {number} index
 * @param {string} weight
 */
function setWeight(index, weight) {
  return setOptions((state) => {
    const score = columnsFor(state, "score");
    const weights = score.map((_, part) => (part === index ? weight : valuesOf(state, "weights")[part]) || "1");
    return { score, weights: weights.every((weight) => weight === "1") ? null : weights };
  });
}

/**
 * All parts have full marks or none has, so the first that is typed stands for the others too.
 * @param {number} index
 * @param {string} marks
 */
function setFullMarks(index, marks) {
  return setOptions((state) => {
    const [score, given] = [columnsFor(state, "score"), valuesOf(state, "out_of")];
    const out_of = score.map((_, part) => (part === index ? marks : (given[part] ?? given[0] ?? marks)));
    return { score, out_of: marks ? out_of : null };
  });
}

/**
 * @param {string} column
 * @param {number} index
 */
function partRow(column, index) {
  const { state } = store;
  const [weights, fullMarks] = [valuesOf(state, "weights"), valuesOf(state, "out_of")];
  const replace = (/** @type {string} */ other) =>
    setOptions((state) => ({ score: columnsFor(state, "score").with(index, other) }));
  const remove = () => setOptions((state) => withScores(state, columnsFor(state, "score").toSpliced(index, 1)));
  const setCore = (/** @type {boolean} */ isCore) =>
    changeList("core", (core) => (isCore ? [...core, column] : core.filter((other) => other !== column)));
  return h(
    "tr",
    null,
    h(
      "td",
      null,
      select(column, state.columns, replace, { "aria-label": say("page-part-number", { number: index + 1 }) }),
      "best" in state.job.options && checkbox(say("page-core"), valuesOf(state, "core").includes(column), setCore),
    ),
    h(
      "td",
      null,
      h(Text, {
        value: weights[index] ?? "",
        placeholder: "1",
        "aria-label": `${say("page-weight")}: ${column}`,
        onCommit: (text) => setWeight(index, text),
      }),
    ),
    h(
      "td",
      null,
      h(Text, {
        value: fullMarks[index] ?? fullMarks[0] ?? "",
        "aria-label": `${say("page-full-marks")}: ${column}`,
        pause: Infinity,
        onCommit: (text) => setFullMarks(index, text),
      }),
    ),
    h("td", null, removeButton(column, remove)),
  );
}

export function scorePart() {
  const { state } = store;
  const columns = columnsFor(state, "score");
  const headings = ["page-column", "page-weight", "page-full-marks"];
  const add = (/** @type {Record<string, string>} */ { column }) =>
    setOptions((state) => withScores(state, [...columnsFor(state, "score"), column]));
  /** @type {[string, string][]} */
  const ways = [
    ["", say("page-sum")],
    ["mean", say("page-mean")],
  ];
  return h(
    "section",
    null,
    h("h2", null, say("label-score")),
    columns.length > 0 &&
      h(
        "table",
        { class: "form parts" },
        h(
          "thead",
          null,
          h(
            "tr",
            null,
            headings.map((id) => h("th", null, say(id))),
            h("td", null),
          ),
        ),
        h("tbody", null, columns.map(partRow)),
      ),
    inlineForm(say("page-add"), [formColumn(columns)], add),
    (columns.length > 1 || state.job.options.mean) &&
      field(
        say("page-combine"),
        select(state.job.options.mean ? "mean" : "", ways, (way) => setOptions({ mean: way === "mean" })),
      ),
  );
}
