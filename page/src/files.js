// The first step: bringing files, and saying what each is for.

import { button, hint, removeButton, select } from "./controls.js";
import { Refusal, act, edit, look, post, report, request, store, withQuery } from "./store.js";
import { h } from "./vendor/preact.js";
import { say } from "./words.js";

/** @type {Record<FileRole, string>} */
const ROLES = {
  input: "page-role-input",
  join: "page-role-join",
  keep: "page-role-keep",
  sizes_from: "page-role-sizes-from",
  cutoffs_from: "page-role-cutoffs-from",
  lang: "page-role-lang",
  unused: "page-role-unused",
};

/** @param {File[]} files */
export function bring(files) {
  if (files.some((file) => /\.zip$/i.test(file.name))) {
    if (store.state.job.files.length > 0 && !confirm(say("page-replace-question"))) return;
    look({ unfinished: {} });
  }
  // A rule file says what the others are for, so it goes first.
  const isRule = (/** @type {File} */ file) => Number(/\.(toml|zip)$/i.test(file.name));
  const upload = async (/** @type {File} */ file) => {
    const limit = store.state.max_file_size;
    if (file.size > limit) {
      throw new Refusal({ message: say("page-too-large", { name: file.name, size: limit / 2 ** 20 }) });
    }
    const body = await file.arrayBuffer().catch(() => {
      throw new Refusal({ message: say("page-unreadable", { name: file.name }) });
    });
    await request(withQuery("file", { of: file.name }), { method: "POST", body });
  };
  look({ tab: "files" });
  return act(async () => {
    for (const file of files.toSorted((a, b) => isRule(b) - isRule(a))) await upload(file).catch(report);
  });
}

export function Files() {
  const { files } = store.state.job;
  const onChange = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.currentTarget);
    bring([...(input.files ?? [])]);
    input.value = "";
  };
  const picker = h("input", { type: "file", multiple: true, class: "unseen", onChange });
  const trySample = () => act(() => post("sample"));
  return h(
    "div",
    { class: "column" },
    h("h1", null, say("page-files-heading")),
    h("p", { class: "lead" }, say("page-files-lead")),
    h(
      "div",
      { class: files.length > 0 ? "drop small" : "drop" },
      h("p", null, say("page-drop")),
      h("label", { class: files.length > 0 ? "button" : "button primary" }, picker, say("page-pick")),
      files.length === 0 && button(say("page-sample"), trySample),
      hint(say("page-formats")),
    ),
    files.length > 0 && fileTable(),
    hint(say("page-private")),
  );
}

/** The job's files, with the cohort's first. */
export function filesInOrder() {
  return store.state.job.files.toSorted((a, b) => Number(b.role === "input") - Number(a.role === "input"));
}

/**
 * Brings the placement in hand as an earlier one, so that later files move nobody.
 * @param {string} table The name of its download.
 */
function keepPlaces(table) {
  return act(async () => {
    const body = await (await request(`download/${table}`)).arrayBuffer();
    await request(withQuery("file", { of: `published-${table}` }), { method: "POST", body });
  });
}

function fileTable() {
  const { job, downloads } = store.state;
  const table = downloads.find((name) => ["placement.xlsx", "placement.csv"].includes(name));
  const startOver = () => {
    look({ unfinished: {} });
    return edit(() => ["start_over"]);
  };
  return [
    h(
      "table",
      { class: "form files" },
      h(
        "thead",
        null,
        h("tr", null, h("th", null, say("page-file")), h("th", null, say("page-file-role")), h("td", null)),
      ),
      h("tbody", null, filesInOrder().map(fileRow)),
    ),
    !job.files.some((file) => file.role === "input") && h("p", { class: "wanted" }, say("page-no-cohort")),
    table &&
      h(
        "div",
        null,
        button(say("page-keep-places"), () => keepPlaces(table)),
        hint(say("page-keep-places-hint")),
      ),
    h("p", null, button(say("page-start-over"), startOver, { class: "link" })),
  ];
}

/** @param {Job["files"][number]} file */
function fileRow({ name, role, is_awaited }) {
  /** @type {FileRole[]} */
  let roles = ["input", "join", "keep", "sizes_from", "unused"];
  if (/\.json$/i.test(name)) roles = ["cutoffs_from", "unused"];
  if (/\.ftl$/i.test(name)) roles = ["lang", "unused"];
  const choices = roles.map((role) => /** @type {[string, string]} */ ([role, say(ROLES[role])]));
  const setRole = (/** @type {string} */ role) => edit(() => [{ role: { file: name, role } }]);
  return h(
    "tr",
    { key: name },
    h("th", { scope: "row" }, h("bdi", null, name), is_awaited && h("p", { class: "wanted" }, say("page-awaited"))),
    h("td", null, select(role, choices, setRole, { "aria-label": say("page-role-of", { name }) })),
    h(
      "td",
      null,
      removeButton(name, () => edit(() => [{ remove: name }])),
    ),
  );
}

/** What a later step shows in place of its own view, if the files are not all there. */
export function filesWanted() {
  const { job, is_ready } = store.state;
  if (is_ready) return null;
  const awaited = job.files.filter((file) => file.is_awaited).map((file) => file.name);
  const text = awaited.length > 0 ? say("page-bring-awaited", { names: awaited.join(", ") }) : say("page-no-cohort");
  const toFiles = button(say("page-tab-files"), () => look({ tab: "files" }), { class: "primary" });
  return h("div", { class: "empty" }, h("p", null, text), toFiles);
}
