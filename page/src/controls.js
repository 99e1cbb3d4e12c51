// Labelled controls, and the ways in which they are tied to options.

import { Refusal, request, setOptions, store, valuesOf, whileBusy } from "./store.js";
import { Component, h } from "./vendor/preact.js";
import { columnTitle, say } from "./words.js";

/** A pause in typing of this length counts as the end of it. */
const PAUSE_MS = 700;

/**
 * A box of text that keeps what is being typed until the program has taken it.
 * @typedef {{ value: string, onCommit: (text: string) => unknown, pause?: number, [attribute: string]: unknown }} TextProps
 * @extends {Component<TextProps, { typed: string | null }>}
 */
export class Text extends Component {
  /** @type {{ typed: string | null }} */
  state = { typed: null };
  timer = 0;
  /** @type {string | null} */
  unsent = null;

  commit = async () => {
    clearTimeout(this.timer);
    const text = this.unsent;
    this.unsent = null;
    if (text !== null) await this.props.onCommit(text.trim());
  };

  leave = async () => {
    await this.commit();
    if (this.unsent === null) this.setState({ typed: null });
  };

  componentWillUnmount() {
    this.commit();
  }

  render() {
    const { value, pause = PAUSE_MS, ...attributes } = this.props;
    return h("input", {
      type: "text",
      dir: "auto",
      autocomplete: "off",
      ...attributes,
      onCommit: undefined,
      value: this.state.typed ?? value,
      onInput: (/** @type {{ currentTarget: HTMLInputElement }} */ event) => {
        this.unsent = event.currentTarget.value;
        this.setState({ typed: this.unsent });
        clearTimeout(this.timer);
        if (Number.isFinite(pause)) this.timer = setTimeout(this.commit, pause);
      },
      onKeyDown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && !event.isComposing && this.leave(),
      onBlur: this.leave,
    });
  }
}

/**
 * Draws what the program answers at `url`. It keeps the last answer in view while the next is on its way.
 * @typedef {{ url: string, draw: (text: string) => Child, fail: (problem: Problem) => Child }} LoadedProps
 * @extends {Component<LoadedProps, { text?: string, problem?: Problem }>}
 */
export class Loaded extends Component {
  wanted = "";

  async load() {
    const wanted = `${store.version} ${this.props.url}`;
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    const answer = async () => {
      const text = await (await request(this.props.url)).text();
      if (wanted === this.wanted) this.setState({ text, problem: undefined });
    };
    await whileBusy(answer()).catch((error) => {
      if (wanted === this.wanted && error instanceof Refusal) this.setState({ problem: error.problem });
    });
  }

  componentDidMount = this.load;
  componentDidUpdate = this.load;

  render() {
    const { text, problem } = this.state;
    if (problem) return this.props.fail(problem);
    return text === undefined ? null : this.props.draw(text);
  }
}

/**
 * @param {Child} label
 * @param {() => unknown} onClick
 * @param {Record<string, unknown>} [attributes]
 */
export function button(label, onClick, attributes = {}) {
  return h("button", { type: "button", onClick: () => onClick(), ...attributes }, label);
}

/**
 * @param {string} name What it removes.
 * @param {() => unknown} onClick
 */
export function removeButton(name, onClick) {
  const label = say("page-remove", { name });
  return button("×", onClick, { class: "remove", "aria-label": label, title: label });
}

/**
 * @param {string} value
 * @param {(string | [string, string])[]} choices Each is a value, or a value and its words.
 * @param {(value: string) => unknown} onChange
 * @param {Record<string, unknown>} [attributes]
 */
export function select(value, choices, onChange, attributes = {}) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, columnTitle(choice)] : choice));
  // A rule file may name a column that the files lack.
  if (!pairs.some(([known]) => known === value)) pairs.push([value, value]);
  return h(
    "select",
    { value, onChange: (event) => onChange(/** @type {HTMLSelectElement} */ (event.target).value), ...attributes },
    pairs.map(([value, words]) => h("option", { value }, words)),
  );
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onChange
 */
export function checkbox(label, checked, onChange) {
  const box = h("input", { type: "checkbox", checked, onChange: () => onChange(!checked) });
  return h("label", { class: "check" }, box, label);
}

/**
 * @param {string} label
 * @param {Child} control
 */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", null, label), control);
}

/** @param {string} text */
export function hint(text) {
  return h("p", { class: "hint" }, text);
}

/**
 * @param {string} label
 * @param {string} option
 * @param {string} [placeholder]
 */
export function textOption(label, option, placeholder) {
  const value = valuesOf(store.state, option).join(", ");
  // Half of a value would be refused, so it is sent only on leaving the box.
  const onCommit = (/** @type {string} */ text) => setOptions({ [option]: text || null });
  return field(label, h(Text, { value, placeholder, onCommit, pause: Infinity }));
}

/**
 * @param {string} label
 * @param {string} option
 */
export function switchOption(label, option) {
  return checkbox(label, store.state.job.options[option] === true, (checked) => setOptions({ [option]: checked }));
}

/**
 * @param {string} label
 * @param {string} option
 * @param {(string | [string, string])[]} choices The value "" stands for the option's not being given.
 */
export function choiceOption(label, option, choices) {
  const value = valuesOf(store.state, option).join(", ");
  return field(
    label,
    select(value, choices, (chosen) => setOptions({ [option]: chosen || null })),
  );
}

/**
 * @param {string} option
 * @param {(values: string[]) => string[]} change
 */
export function changeList(option, change) {
  return setOptions((state) => ({ [option]: change(valuesOf(state, option)) }));
}

/**
 * The values of a repeatable option, each of which can be removed.
 * @param {string} option
 * @param {(value: string, index: number) => string} [describe]
 */
export function chips(option, describe = columnTitle) {
  const chip = (/** @type {string} */ value, /** @type {number} */ index) => {
    const remove = () => changeList(option, (values) => values.filter((other) => other !== value));
    return h("li", null, h("bdi", null, describe(value, index)), removeButton(describe(value, index), remove));
  };
  const values = valuesOf(store.state, option);
  return values.length > 0 && h("ul", { class: "chips" }, values.map(chip));
}

/**
 * A small form whose button is `label`. `onSubmit` gets the values of its named `controls`.
 * @param {string} label
 * @param {Child[]} controls
 * @param {(values: Record<string, string>) => unknown} onSubmit
 */
export function inlineForm(label, controls, onSubmit) {
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    onSubmit(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()])));
    form.reset();
  };
  return h("form", { class: "inline", onSubmit: submit }, ...controls, h("button", null, label));
}

/**
 * A list to choose from in an `inlineForm`.
 * @param {string} name
 * @param {string} label
 * @param {(string | [string, string])[]} choices
 */
export function formSelect(name, label, choices) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, columnTitle(choice)] : choice));
  const options = pairs.map(([value, words]) => h("option", { value }, words));
  return h("select", { name, "aria-label": label, required: true }, options);
}

/** @param {string[]} [taken] The columns not to offer. */
export function formColumn(taken = []) {
  const free = store.state.columns.filter((column) => !taken.includes(column));
  return formSelect("column", say("page-column"), [["", say("page-choose-column")], ...free]);
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} [placeholder]
 */
export function formText(name, label, placeholder = label) {
  return h("input", { type: "text", name, "aria-label": label, placeholder, required: true, autocomplete: "off" });
}

/**
 * A repeatable option whose values are columns.
 * @param {string} label
 * @param {string} option
 * @param {(value: string, index: number) => string} [describe]
 */
export function columnsOption(label, option, describe) {
  const add = inlineForm(say("page-add"), [formColumn(valuesOf(store.state, option))], ({ column }) =>
    changeList(option, (columns) => [...columns, column]),
  );
  return group(label, chips(option, describe), add);
}

/**
 * @param {string} label
 * @param {Child[]} children
 */
export function group(label, ...children) {
  return h("fieldset", null, h("legend", null, label), ...children);
}

/**
 * A part of a form that starts closed. Its heading counts those of its `options` that are set.
 * @param {string} label
 * @param {string[]} options
 * @param {Child[]} children
 */
export function fold(label, options, ...children) {
  const isUsed = options.some((option) => option in store.state.job.options);
  const summary = h("summary", null, label, isUsed && h("span", { class: "tag" }, say("page-in-use")));
  return h("details", { class: "fold" }, summary, ...children);
}
