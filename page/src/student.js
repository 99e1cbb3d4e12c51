// One student: why they are where they are, and moving them.

import { Loaded, button, formSelect, hint, inlineForm } from "./controls.js";
import { Embedded } from "./documents.js";
import { print } from "./downloads.js";
import { drawProblem } from "./problems.js";
import { edit, look, withQuery } from "./store.js";
import { Component, h } from "./vendor/preact.js";
import { say } from "./words.js";

/**
 * @param {Move[]} moves
 * @param {string[]} id
 */
function without(moves, id) {
  return moves.filter((move) => JSON.stringify(move.id) !== JSON.stringify(id));
}

/** @param {string[]} id */
export function undoMove(id) {
  return edit(({ job }) => [{ moves: without(job.moves, id) }]);
}

/**
 * @param {Card} card
 * @param {string} to
 */
export function move({ id, is_moved, before }, to) {
  // Going back to the rule's own place is no move.
  if (is_moved && to === before) return undoMove(id);
  return edit(({ job }) => [{ moves: [...without(job.moves, id), { id, to }] }]);
}

/** @extends {Component<{ label: string, group: string[] }>} */
export class Student extends Component {
  opener = document.activeElement;

  componentDidMount() {
    /** @type {HTMLElement} */ (this.base).focus();
  }

  close = () => {
    // A student who has moved has a new card.
    const card = document.querySelector(".card[aria-pressed=true]") ?? this.opener;
    look({ student: null });
    if (card instanceof HTMLElement) card.focus();
  };

  render() {
    const { label, group } = this.props;
    const draw = (/** @type {string} */ text) => drawStudent(JSON.parse(text), group);
    const onKeyDown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && this.close();
    return h(
      "aside",
      { class: "student paper", tabIndex: -1, "aria-label": say("label-student"), onKeyDown },
      h(Loaded, { url: withQuery("board", { label, limit: 1000 }), draw, fail: drawProblem }),
      button("×", this.close, { class: "remove close", "aria-label": say("page-close") }),
    );
  }
}

/**
 * @param {Board} board Those who have the student's label, in any group.
 * @param {string[]} group
 */
function drawStudent({ rooms }, group) {
  const isInGroup = (/** @type {Card} */ card) => JSON.stringify(card.group) === JSON.stringify(group);
  const room = rooms.find((room) => room.students.some(isInGroup));
  const card = room?.students.find(isInGroup);
  if (!card) return hint(say("page-nobody-found"));
  const heading = [
    h("h2", { dir: "auto" }, card.name || card.label),
    card.name && h("p", { class: "hint" }, card.label),
  ];
  if (card.id.length === 0) return [heading, hint(say("page-board-needs-id"))];

  const others = rooms.flatMap((other) => (other.name === null || other === room ? [] : [other.name]));
  const letter = withQuery("letter", { of: [...group, ...card.id].join("/") });
  const destination = formSelect("to", say("page-move-to"), [["", say("page-move-to")], ...others]);
  return [
    heading,
    inlineForm(say("page-move"), [destination], ({ to }) => move(card, to)),
    (card.is_moved || card.before !== null) &&
      h(
        "p",
        { class: "wanted", role: "status" },
        card.before === null ? say("page-moved") : say("page-moved-from", { room: card.before }),
        card.is_moved && button(say("page-undo-move"), () => undoMove(card.id), { class: "link" }),
      ),
    h(Loaded, { url: letter, draw: (html) => h(Embedded, { html, kind: "letter" }), fail: drawProblem }),
    button(say("page-print-letter"), () => print(letter)),
  ];
}
