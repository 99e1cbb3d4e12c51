// The page's words, which the program sends from the files in languages/.

import { store } from "./store.js";

/**
 * @param {string} id
 * @param {Record<string, string | number>} [values]
 */
export function say(id, values = {}) {
  return store.state.language.messages[id].replace(/\{(\w+)\}/g, (whole, name) => {
    const value = values[name] ?? whole;
    return typeof value === "number" ? count(value) : value;
  });
}

/** @param {number} number */
export function count(number) {
  return number.toLocaleString(store.state.language.tag);
}

/**
 * A column as people know it. Any other text stays as it is.
 * @param {string} name
 */
export function columnTitle(name) {
  const { headings } = store.state;
  return Object.hasOwn(headings, name) ? `${headings[name]} (${name})` : name;
}
