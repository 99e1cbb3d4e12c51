// Showing the program's report or letter within the page. They are its own HTML, in which all cell text is escaped.

import { Component, h } from "./vendor/preact.js";

/** What each kind of document leaves out or changes on the page. */
const STYLES = {
  report: `:host { display: flex; flex-direction: column; font-size: 14px }
    h1, .subtitle, .warnings, .notes, .reproduce { display: none }
    section { order: 1 } .rule { order: 2; margin-top: 1.2em } .rule h2 { margin-top: 0 }
    section > h2:first-child { margin-top: .6em } figure > svg { max-height: 210px; width: 100% }`,
  letter: `article { margin: 0; padding: 0; box-shadow: none; max-width: none }
    header, h1, .id, .greeting, .signature { display: none } .verdict { font-size: 1.1em } .many { columns: 1 }`,
};

/** @extends {Component<{ html: string, kind: "report" | "letter" }>} */
export class Embedded extends Component {
  shown = "";

  show() {
    const { html, kind } = this.props;
    if (html === this.shown) return;
    this.shown = html;
    const host = /** @type {HTMLElement} */ (this.base);
    const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    // The page's policy allows no style within markup, so the styles are handed over apart.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(between(html, "<style>", "</style>") + STYLES[kind]);
    root.adoptedStyleSheets = [sheet];
    root.innerHTML = between(html, "<body>", "</body>").replace(/<article style="[^"]*">/g, "<article>");
  }

  componentDidMount = this.show;
  componentDidUpdate = this.show;

  render() {
    return h("div", { class: this.props.kind });
  }
}

/**
 * @param {string} text
 * @param {string} start
 * @param {string} end
 */
function between(text, start, end) {
  return text.slice(text.indexOf(start) + start.length, text.indexOf(end));
}
