// The fourth step: the classes side by side, where a student is found and moved.

import { Loaded, Text, button, checkbox, hint, removeButton, select } from "./controls.js";
import { drawProblem } from "./problems.js";
import { edit, look, setOptions, store, withQuery } from "./store.js";
import { Student, move, undoMove } from "./student.js";
import { Component, h } from "./vendor/preact.js";
import { count, say } from "./words.js";

/** How many students a room lists at first, and how many more on each asking. */
const STEP = 100;

/** @type {Card | null} */
let dragged = null;

/** @extends {Component<{}, { limit: number }>} */
export class Classes extends Component {
  state = { limit: STEP };

  render() {
    const { search, group, student } = store.view;
    const { limit } = this.state;
    const showMore = () => this.setState({ limit: limit + STEP });
    const draw = (/** @type {string} */ text) => drawBoard(JSON.parse(text), showMore);
    const board = h(Loaded, { url: withQuery("board", { search, group, limit }), draw, fail: drawProblem });
    return h(
      "div",
      { class: "board" },
      h(
        "div",
        { class: "rooms-pane" },
        h("h1", { class: "unseen" }, say("page-tab-classes")),
        toolbar(),
        movesBar(),
        board,
      ),
      student && store.state.rows && h(Student, { key: JSON.stringify(student), ...student }),
    );
  }
}

function toolbar() {
  const onCommit = (/** @type {string} */ search) => look({ search });
  const label = say("page-find");
  const { id, name } = store.state.chosen;
  return h(
    "div",
    { class: "bar" },
    h(Text, {
      type: "search",
      value: store.view.search,
      onCommit,
      pause: 150,
      "aria-label": label,
      placeholder: label,
    }),
    store.state.rows && hint(say(id.length > 0 ? "page-board-lead" : "page-board-needs-id")),
    id.length === 0 && name.length > 0 && button(say("page-names-as-ids"), () => setOptions({ id: name, name: null })),
  );
}

function movesBar() {
  const { moves, others_may_move } = store.state.job;
  const chip = (/** @type {Move} */ { id, to }) => {
    const words = `${id.join("/")} → ${to}`;
    return h(
      "li",
      null,
      h("bdi", null, words),
      removeButton(words, () => undoMove(id)),
    );
  };
  return (
    moves.length > 0 &&
    h(
      "div",
      { class: "bar" },
      h("strong", null, say("page-moves")),
      h("ul", { class: "chips moves grow" }, moves.map(chip)),
      checkbox(say("page-others-may-move"), others_may_move, (yes) => edit(() => [{ others_may_move: yes }])),
    )
  );
}

/**
 * @param {Board} board
 * @param {() => void} showMore
 */
function drawBoard({ groups, rooms, displaced }, showMore) {
  if (rooms.length === 0) return h("p", { class: "empty" }, say("page-no-result"));
  const { search, group } = store.view;
  const choices = groups.map((name, index) => /** @type {[string, string]} */ ([String(index), name]));
  const setGroup = (/** @type {string} */ index) => look({ group: Number(index) });
  const shown = rooms.filter((room) => room.name !== null || room.size > 0);
  return [
    groups.length > 0 &&
      !search &&
      h("label", { class: "bar" }, say("label-group"), select(String(group), choices, setGroup)),
    displaced > 0 && h("p", { class: "wanted" }, say("page-displaced", { count: displaced })),
    search && rooms.every((room) => room.found === 0) && h("p", { class: "wanted" }, say("page-nobody-found")),
    h(
      "div",
      { class: "rooms" },
      shown.map((room) => drawRoom(room, showMore)),
    ),
  ];
}

/**
 * @param {Room} room
 * @param {() => void} showMore
 */
function drawRoom({ name, size, mean, found, students }, showMore) {
  const title = name ?? say("label-unplaced");
  const onDragOver = (/** @type {DragEvent} */ event) => dragged && name !== null && event.preventDefault();
  const onDrop = () => dragged && name !== null && !students.includes(dragged) && move(dragged, name);
  return h(
    "section",
    { key: title, class: name === null ? "room unplaced" : "room", "aria-label": title, onDragOver, onDrop },
    h(
      "header",
      null,
      h("h2", { dir: "auto" }, title),
      h("span", { class: "size", title: say("label-students") }, count(size)),
      mean !== null && h("span", { class: "mean" }, `${say("label-mean")} ${mean}`),
    ),
    h(
      "ul",
      { onKeyDown: walk },
      students.map(drawCard),
      found > students.length &&
        h("li", null, button(say("page-show-more", { count: found - students.length }), showMore, { class: "link" })),
    ),
  );
}

/**
 * The arrow keys go through a room's students, so that Tab can go from room to room.
 * @param {KeyboardEvent} event
 */
function walk(event) {
  const item = /** @type {HTMLElement} */ (event.target).closest("li");
  const next = { ArrowDown: item?.nextElementSibling, ArrowUp: item?.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button")?.focus();
}

/**
 * @param {Card} card
 * @param {number} index
 */
function drawCard(card, index) {
  const { label, group, name, score, reason, is_moved, before } = card;
  const isOpen = JSON.stringify(store.view.student) === JSON.stringify({ label, group });
  const mark = before === null ? is_moved && say("page-moved") : say("page-moved-from", { room: before });
  const remarks = [store.view.search && group.join(" / "), mark, reason].filter(Boolean).join(" · ");
  const content = [
    h("span", { class: "who", dir: "auto" }, name || label),
    h("span", { class: "score" }, score),
    (name || remarks) && h("span", { class: "more" }, name && h("bdi", null, label), remarks && h("em", null, remarks)),
  ];
  const onDragStart = (/** @type {DragEvent} */ event) => {
    dragged = card;
    event.dataTransfer?.setData("application/x-cutline-student", label);
  };
  return h(
    "li",
    { key: `${group} ${label}`, draggable: card.id.length > 0, onDragStart, onDragEnd: () => (dragged = null) },
    button(content, () => look({ student: { label, group } }), {
      class: ["card", is_moved && "moved", !is_moved && before !== null && "displaced"].filter(Boolean).join(" "),
      tabIndex: index === 0 ? 0 : -1,
      "aria-pressed": isOpen,
    }),
  );
}
