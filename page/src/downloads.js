// The last step: printing and saving.

import { button, choiceOption, columnsOption, fold, hint, switchOption, textOption } from "./controls.js";
import { act, request, store } from "./store.js";
import { h } from "./vendor/preact.js";
import { say } from "./words.js";

export const PRINT_OPTIONS = ["title", "roster_order", "roster_by", "list_column", "rank"];
const ARCHIVE = "placement.zip";

/** Each download's name, and the messages that name and describe it. */
const DOWNLOADS = [
  ["lists.html", "page-lists", "page-lists-hint"],
  ["letters.html", "page-letters", "page-letters-hint"],
  ["report.html", "page-report", "page-report-hint"],
  ["before-moves.html", "page-draft-report", "page-before-moves"],
  ["placement.xlsx", "page-workbook", "page-workbook-hint"],
  ["placement.csv", "page-workbook", "page-workbook-hint"],
  ["lists.xlsx", "page-lists-workbook", "page-lists-workbook-hint"],
  ["rosters.zip", "page-rosters", "page-rosters-hint"],
  ["summary.json", "page-summary", "page-summary-hint"],
  ["bad-rows.csv", "page-bad-rows", "page-bad-rows-hint"],
];

/** @param {string} name */
function save(name) {
  return act(async () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await (await request(`download/${name}`)).blob());
    link.download = name;
    link.click();
    // The browser may still be asking where to save it.
    setTimeout(() => URL.revokeObjectURL(link.href), 10 * 60_000);
  });
}

/** @param {string} url */
export function print(url) {
  return act(async () => {
    // A frame can't tell of a refusal, so it is asked for here first.
    await request(url, { method: "HEAD" }).catch(() => request(url));
    const frame = Object.assign(document.createElement("iframe"), { src: url, className: "printer", tabIndex: -1 });
    frame.setAttribute("aria-hidden", "true");
    frame.addEventListener("load", () => frame.contentWindow?.print());
    document.querySelector(".printer")?.remove();
    document.body.append(frame);
  });
}

/** @param {string[]} download */
function drawDownload([name, title, description]) {
  const action = (/** @type {string} */ id, /** @type {() => unknown} */ onClick) =>
    button(say(id), onClick, { "aria-label": `${say(id)}: ${say(title)}` });
  return h(
    "li",
    null,
    h("div", { class: "grow" }, h("h2", null, say(title)), hint(say(description))),
    name.endsWith(".html") && action("page-print", () => print(`download/${name}`)),
    action("page-save", () => save(name)),
  );
}

export function Downloads() {
  const { downloads, columns, job, rows } = store.state;
  /** @type {[string, string][]} */
  const orders = [
    ["", say("page-order-input")],
    ["name", say("page-order-name")],
    ["rank", say("page-order-rank")],
  ];
  if ("lottery" in job.options) orders.push(["draw", say("page-ties-lottery")]);
  return h(
    "div",
    { class: "downloads" },
    h(
      "div",
      { class: "pane" },
      h("h1", { class: "unseen" }, say("page-tab-print")),
      h(
        "section",
        { class: "archive" },
        h("h2", null, say("page-archive")),
        h("p", null, say("page-archive-hint")),
        button(say("page-save-archive"), () => save(ARCHIVE), { class: "primary" }),
      ),
      textOption(say("page-title"), "title"),
      choiceOption(say("page-order"), "roster_order", orders),
      fold(
        say("page-more-on-lists"),
        ["roster_by", "list_column", "rank"],
        choiceOption(say("page-roster-by"), "roster_by", [["", "–"], ...columns]),
        columnsOption(say("page-list-columns"), "list_column"),
        switchOption(say("page-rank"), "rank"),
      ),
    ),
    h(
      "div",
      { class: "pane" },
      !downloads.includes("lists.html") && h("p", { class: "wanted" }, say(rows ? "page-no-lists" : "page-no-result")),
      h("ul", { class: "offers" }, DOWNLOADS.filter(([name]) => downloads.includes(name)).map(drawDownload)),
    ),
  );
}
