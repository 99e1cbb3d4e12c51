// The frame of the page: its steps, and what holds for all of them.

import { Classes } from "./board.js";
import { button, select } from "./controls.js";
import { Downloads } from "./downloads.js";
import { Files, bring, filesWanted } from "./files.js";
import { Problems, notes } from "./problems.js";
import { Rule } from "./rule.js";
import { Sheet } from "./sheet.js";
import { act, look, post, refresh, store, watch } from "./store.js";
import { Fragment, h, render } from "./vendor/preact.js";
import { say } from "./words.js";

/** @type {[Tab, string, import("preact").ComponentType][]} */
const STEPS = [
  ["files", "page-tab-files", Files],
  ["sheet", "page-tab-sheet", Sheet],
  ["rule", "page-tab-rule", Rule],
  ["classes", "page-tab-classes", Classes],
  ["print", "page-tab-print", Downloads],
];

function Page() {
  if (store.hasStopped) {
    return h(
      "main",
      null,
      h(
        "div",
        { class: "empty", role: "alert" },
        h("h1", null, say("page-stopped")),
        h("p", null, say("page-stopped-hint")),
      ),
    );
  }
  const index = STEPS.findIndex(([tab]) => tab === store.view.tab);
  const [tab, , View] = STEPS[index];
  return h(
    Fragment,
    null,
    header(),
    h(
      "main",
      { "aria-busy": store.pending > 0 },
      h(Problems, null),
      (tab !== "files" && filesWanted()) || h(View, null),
    ),
    footer(STEPS[index + 1]),
  );
}

function header() {
  const { languages, job, can_undo } = store.state;
  const step = (/** @type {typeof STEPS[number]} */ [tab, id], /** @type {number} */ index) =>
    button([h("span", { class: "number" }, index + 1), say(id)], () => look({ tab }), {
      "aria-current": tab === store.view.tab && "step",
    });
  const setLanguage = (/** @type {string} */ code) => act(() => post("language", code));
  const undo = () => {
    look({ unfinished: {} });
    return act(() => post("undo"));
  };
  const quit = async () => {
    if (!confirm(say("page-quit-question"))) return;
    // The program may end before it has answered.
    await post("quit").catch(() => {});
    store.hasStopped = true;
    store.redraw();
  };
  return h(
    "header",
    { class: "top" },
    h("span", { class: "brand" }, h("img", { src: "icon.svg", alt: "" }), "cutline"),
    h("nav", { class: "grow" }, STEPS.map(step)),
    button(say("page-undo"), undo, { disabled: !can_undo }),
    select(job.language ?? "en", languages, setLanguage, { "aria-label": say("page-language") }),
    button(say("page-quit"), quit),
  );
}

/** @param {typeof STEPS[number] | undefined} next */
function footer(next) {
  const { rows, job } = store.state;
  const { done, total } = store.progress ?? {};
  const toNext =
    next &&
    job.files.length > 0 &&
    button(say("page-next", { step: say(next[1]) }), () => look({ tab: next[0] }), { class: "primary" });
  return h(
    "footer",
    null,
    h("p", { role: "status" }, rows && say("page-status", { placed: rows.placed, unplaced: rows.unplaced })),
    notes(),
    h(
      "div",
      { class: "grow" },
      store.pending > 0 &&
        h("label", { class: "working" }, say("page-working"), h("progress", { value: done, max: total })),
    ),
    toNext,
  );
}

function draw() {
  const { tag, direction } = store.state.language;
  Object.assign(document.documentElement, { lang: tag, dir: direction });
  if (store.hasStopped) sessionStorage.clear();
  render(h(Page, null), document.body);
}

/** Takes files that are dropped anywhere, which the browser would otherwise open in place of the page. */
function acceptDrops() {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (hasFiles(event)) bring([...(event.dataTransfer?.files ?? [])]);
  });
}

await refresh();
if (store.state.job.language === null) {
  const known = store.state.languages.map(([code]) => code);
  const preferred = navigator.languages.map((tag) => tag.split("-")[0]).find((code) => known.includes(code));
  if (preferred && preferred !== "en") await post("language", preferred).then(refresh);
}
// Drawing is put off to the end of a task, so that many changes cost one drawing and none starts within another.
let isDue = false;
store.redraw = () => {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
};
draw();
acceptDrops();
watch();
