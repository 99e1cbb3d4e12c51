// The classes of the rule, each with its seats, its minimum and its sections.

import { Text, button, hint, removeButton } from "./controls.js";
import { edit, look, store, valuesOf } from "./store.js";
import { h } from "./vendor/preact.js";
import { say } from "./words.js";

/** @typedef {{ name: string, sizes: string, cutoffs: string, sections: string }} ClassRow */

/** The options that have a value for each class but the last. */
const BY_LINE = /** @type {const} */ (["sizes", "cutoffs"]);

/**
 * @param {State} state
 * @returns {ClassRow[]}
 */
function classRows(state) {
  const named = valuesOf(state, "classes");
  const hasSavedLines = state.job.files.some((file) => file.role === "cutoffs_from");
  const names = named.length > 0 && !hasSavedLines ? named : (state.classes ?? ["special", "regular"]);
  const [sizes, cutoffs] = BY_LINE.map((option) =>
    option in state.job.options ? valuesOf(state, option) : (store.view.unfinished[option] ?? []),
  );
  return names.map((name, index) => {
    const start = `${name}=`.toLowerCase();
    const sections = valuesOf(state, "sections").find((text) => text.toLowerCase().startsWith(start)) ?? "";
    return { name, sizes: sizes[index] ?? "", cutoffs: cutoffs[index] ?? "", sections: sections.slice(start.length) };
  });
}

/**
 * @param {ClassRow[]} rows
 * @returns {Patch}
 */
function toOptions(rows) {
  /** @type {Patch} */
  const options = {
    classes: rows.map((row) => row.name),
    sections: rows.filter((row) => row.sections).map((row) => `${row.name}=${row.sections}`),
  };
  /** @type {View["unfinished"]} */
  const unfinished = {};
  for (const option of BY_LINE) {
    const values = rows.slice(0, -1).map((row) => row[option]);
    options[option] = values.every(Boolean) ? values : null;
    if (values.some(Boolean) && !values.every(Boolean)) unfinished[option] = values;
  }
  look({ unfinished });
  return options;
}

/** @param {(rows: ClassRow[]) => ClassRow[]} change */
function changeRows(change) {
  return edit((state) => [{ options: toOptions(change(classRows(state))) }]);
}

/**
 * Renames a class in its conditions and in the moves too.
 * @param {number} index
 * @param {string} name
 */
function rename(index, name) {
  if (!name) return;
  return edit((state) => {
    const rows = classRows(state);
    const old = rows[index].name;
    const renamed = (/** @type {string} */ text, /** @type {RegExp} */ rest) =>
      text.startsWith(old) && rest.test(text.slice(old.length)) ? name + text.slice(old.length) : text;
    const require = valuesOf(state, "require").map((condition) => renamed(condition, /^:/));
    const moves = state.job.moves.map((move) => ({ ...move, to: renamed(move.to, /^(-\d+)?$/) }));
    return [{ options: { ...toOptions(rows.with(index, { ...rows[index], name })), require } }, { moves }];
  });
}

/** @param {ClassRow[]} rows */
function withNewClass(rows) {
  let number = rows.length + 1;
  const name = () => say("page-new-class", { number });
  while (rows.some((row) => row.name === name())) number += 1;
  return [...rows, { name: name(), sizes: "", cutoffs: "", sections: "" }];
}

/** Tells of seats and minimums that were typed, and don't count yet. */
export function unfinishedNotices() {
  const messages = { sizes: "page-unfinished-seats", cutoffs: "page-unfinished-minimums" };
  const unfinished = BY_LINE.filter(
    (option) => !(option in store.state.job.options) && option in store.view.unfinished,
  );
  return unfinished.map((option) => say(messages[option]));
}

export function classesPart() {
  const rows = classRows(store.state);
  const disabled = store.state.job.files.some((file) => file.role === "cutoffs_from");
  const headings = ["label-class", "page-seats", "page-minimum", "page-sections"];
  const drawRow = (/** @type {ClassRow} */ row, /** @type {number} */ index) => {
    const box = (/** @type {keyof ClassRow} */ key, /** @type {string} */ heading, attributes = {}) => {
      const onCommit = (/** @type {string} */ text) =>
        key === "name" ? rename(index, text) : changeRows((rows) => rows.with(index, { ...rows[index], [key]: text }));
      const label = key === "name" ? say("page-class-number", { number: index + 1 }) : `${say(heading)}: ${row.name}`;
      return h("td", null, h(Text, { value: row[key], onCommit, "aria-label": label, ...attributes }));
    };
    const isLast = index === rows.length - 1;
    const remove = () => changeRows((rows) => rows.toSpliced(index, 1));
    return h(
      "tr",
      null,
      box("name", "label-class", { disabled, pause: Infinity }),
      isLast
        ? h("td", { colSpan: 2, class: "hint" }, say("page-the-rest"))
        : [box("sizes", "page-seats", { disabled }), box("cutoffs", "page-minimum", { disabled })],
      box("sections", "page-sections", { pause: Infinity }),
      h("td", null, rows.length > 1 && !disabled && removeButton(row.name, remove)),
    );
  };
  return h(
    "section",
    null,
    h("h2", null, say("page-classes")),
    h(
      "table",
      { class: "form classes" },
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
      h("tbody", null, rows.map(drawRow)),
    ),
    unfinishedNotices().map((text) => h("p", { class: "wanted" }, text)),
    button(say("page-add-class"), () => changeRows(withNewClass), { disabled }),
    hint(say("page-classes-hint")),
  );
}
