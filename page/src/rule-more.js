// The parts of the rule that fewer schools need. Each starts closed.

import {
  changeList,
  checkbox,
  chips,
  choiceOption,
  columnsOption,
  field,
  fold,
  formColumn,
  formSelect,
  formText,
  group,
  hint,
  inlineForm,
  removeButton,
  select,
  switchOption,
  textOption,
} from "./controls.js";
import { PRINT_OPTIONS } from "./downloads.js";
import { LAYOUT_OPTIONS } from "./sheet.js";
import { edit, setOptions, store, valuesOf } from "./store.js";
import { h } from "./vendor/preact.js";
import { say } from "./words.js";

/** Each part's heading, its options, and its controls. */
const PARTS = /** @type {[string, string[], () => Child[]][]} */ ([
  ["page-ties", ["tie_break", "ties", "lottery"], ties],
  ["page-conditions", ["require"], conditions],
  ["page-choices", ["choice", "choices_first"], choices],
  ["page-balance", ["balance"], () => [columnsOption(say("page-balance-by"), "balance")]],
  ["page-scoring", ["best", "round", "partial_totals", "lower_is_better", "points", "absent"], scoring],
  ["page-who", ["where", "by", "exclude", "duplicates"], whoTakesPart],
  ["page-decisions", ["fixed", "margin"], decisions],
]);
/** The options that the parts above the `PARTS`, and the choice of sheets, set. */
const USUAL_OPTIONS = [
  "classes",
  "sizes",
  "cutoffs",
  "sections",
  "score",
  "weights",
  "out_of",
  "core",
  "mean",
  "id",
  "name",
  "sheet",
  "all_sheets",
];
/** @type {[string, string][]} */
const OPERATORS = [
  [">=", "≥"],
  ["<=", "≤"],
  ["!=", "≠"],
  [">", ">"],
  ["<", "<"],
  ["=", "="],
];

export function moreParts() {
  return [...PARTS.map(([heading, options, draw]) => fold(say(heading), options, ...draw())), otherOptions()];
}

function ties() {
  const { state } = store;
  const describe = (/** @type {string} */ value) =>
    say(/:asc$/i.test(value) ? "page-lower-in" : "page-higher-in", { column: value.replace(/:(asc|desc)$/i, "") });
  const order = formSelect("order", say("page-who-wins"), [
    ["desc", say("page-higher-wins")],
    ["asc", say("page-lower-wins")],
  ]);
  const add = inlineForm(say("page-add"), [formColumn(), order], ({ column, order }) =>
    changeList("tie_break", (values) => [...values, order === "asc" ? `${column}:asc` : column]),
  );
  const hasLottery = "lottery" in state.job.options;
  /** @type {[string, string][]} */
  const policies = [
    ["nearest", say("page-ties-nearest")],
    ["include", say("page-ties-include")],
    ["exclude", say("page-ties-exclude")],
    ["lottery", say("page-ties-lottery")],
  ];
  const setPolicy = (/** @type {string} */ policy) => {
    const seed = String(crypto.getRandomValues(new Uint32Array(1))[0]);
    return setOptions(
      policy === "lottery"
        ? { lottery: seed, ties: null }
        : { lottery: null, ties: policy === "nearest" ? null : policy },
    );
  };
  const policy = hasLottery ? "lottery" : valuesOf(state, "ties").join(", ") || "nearest";
  return [
    group(say("page-tie-breaks"), chips("tie_break", describe), add),
    field(say("page-still-tied"), select(policy, policies, setPolicy)),
    hasLottery && textOption(say("page-seed"), "lottery"),
  ];
}

/**
 * A repeatable option whose values are conditions.
 * @param {string} label
 * @param {string} option
 * @param {Child} [scope] A control named "scope", whose value comes before the column.
 */
function conditionsOption(label, option, scope) {
  const describe = (/** @type {string} */ text) =>
    text.replace(/[<>!]?=|[<>]/, (sign) => ` ${Object.fromEntries(OPERATORS)[sign]} `).replace(":", ": ");
  const operators = option === "where" ? OPERATORS.toReversed() : OPERATORS;
  const controls = [
    scope,
    formColumn(),
    formSelect("operator", say("page-comparison"), operators),
    formText("value", say("page-value")),
  ];
  const add = inlineForm(say("page-add"), controls, ({ scope = "", column, operator, value }) =>
    changeList(option, (values) => [...values, `${scope}${column} ${operator} ${value}`]),
  );
  return group(label, chips(option, describe), add);
}

function conditions() {
  const classes = (store.state.classes ?? []).slice(0, -1);
  const scopes = classes.map((name) => /** @type {[string, string]} */ ([`${name}:`, name]));
  const scope = formSelect("scope", say("label-class"), [[" ", say("page-every-class")], ...scopes]);
  return [conditionsOption(say("page-seat-needs"), "require", scope), hint(say("page-conditions-hint"))];
}

function choices() {
  const describe = (/** @type {string} */ column, /** @type {number} */ index) => `${index + 1}. ${column}`;
  return [
    columnsOption(say("page-choice-columns"), "choice", describe),
    switchOption(say("page-choices-first"), "choices_first"),
  ];
}

function scoring() {
  const addWord = inlineForm(say("page-add"), [formText("word", say("page-value"))], ({ word }) =>
    changeList("absent", (words) => [...words, word]),
  );
  return [
    textOption(say("page-best"), "best"),
    textOption(say("page-round"), "round"),
    textOption(say("page-points"), "points", "A=12, B=9, C=6"),
    switchOption(say("page-partial-totals"), "partial_totals"),
    switchOption(say("page-lower-is-better"), "lower_is_better"),
    group(say("page-absent-words"), chips("absent"), addWord),
  ];
}

function whoTakesPart() {
  const { job } = store.state;
  return [
    conditionsOption(say("page-where"), "where"),
    columnsOption(say("page-by"), "by"),
    "exclude" in job.options && group(say("page-excluded"), chips("exclude")),
    choiceOption(say("page-duplicates"), "duplicates", [
      ["", say("page-duplicates-error")],
      ["first", say("page-duplicates-first")],
      ["last", say("page-duplicates-last")],
      ["best", say("page-duplicates-best")],
    ]),
    checkbox(say("page-set-bad-rows-aside"), job.sets_bad_rows_aside, (yes) =>
      edit(() => [{ set_bad_rows_aside: yes }]),
    ),
  ];
}

function decisions() {
  const hasKept = store.state.job.files.some((file) => file.role === "keep");
  return [
    columnsOption(say("page-fixed"), "fixed"),
    hasKept && textOption(say("page-margin"), "margin"),
    hint(say(hasKept ? "page-margin-hint" : "page-keep-hint")),
  ];
}

/** What a rule file or a remedy has set, and no control shows. */
function otherOptions() {
  const shown = [USUAL_OPTIONS, LAYOUT_OPTIONS, PRINT_OPTIONS, ...PARTS.map(([, options]) => options)].flat();
  const others = Object.keys(store.state.job.options).filter((option) => !shown.includes(option));
  const chip = (/** @type {string} */ option) =>
    h(
      "li",
      null,
      h("bdi", null, `${option} = ${valuesOf(store.state, option).join(", ")}`),
      removeButton(option, () => setOptions({ [option]: null })),
    );
  return others.length > 0 && fold(say("page-other-options"), others, h("ul", { class: "chips" }, others.map(chip)));
}
