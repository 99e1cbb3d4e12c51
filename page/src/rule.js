// The third step: the rule, beside the result that follows it.

import { hint } from "./controls.js";
import { Embedded } from "./documents.js";
import { classesPart } from "./rule-classes.js";
import { moreParts } from "./rule-more.js";
import { scorePart } from "./rule-score.js";
import { store } from "./store.js";
import { h } from "./vendor/preact.js";
import { say } from "./words.js";

export function Rule() {
  const { report, job } = store.state;
  const savedLines = job.files.find((file) => file.role === "cutoffs_from");
  return h(
    "div",
    { class: "rule" },
    h(
      "div",
      { class: "pane" },
      h("h1", { class: "unseen" }, say("page-tab-rule")),
      savedLines && h("p", { class: "wanted" }, say("page-saved-lines", { name: savedLines.name })),
      classesPart(),
      scorePart(),
      moreParts(),
    ),
    h(
      "section",
      { class: "pane paper", tabIndex: 0, "aria-label": say("label-result") },
      job.moves.length > 0 && report && hint(say("page-before-moves")),
      report ? h(Embedded, { html: report, kind: "report" }) : h("p", { class: "empty" }, say("page-no-result")),
    ),
  );
}
