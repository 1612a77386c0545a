// Builds elements. Strings only ever become text nodes, so nothing from the emulator is read as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return made;
}

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** @param {string} name A relative name or a link. */
export const leaf = (name) => name.slice(name.lastIndexOf("/") + 1);

/** @param {string} name */
export const withinProject = (name) => name.replace(/^projects\/[^/]+\//, "");

/** @param {string} status */
export function tone(status) {
  if (/^(RUNNING|READY|DONE|ACTIVE|RESERVED|IN_USE|ENABLED)$/.test(status)) return "good";
  return /ERROR|FAILED|DEGRADED/.test(status) ? "bad" : "";
}

/** @param {string | null} text @param {string} className */
export const status = (text, className = tone(text ?? "")) =>
  element("span", { className: `status ${className}` }, text);

/** @param {string} text @param {string} key Identifies it across redraws. @param {() => void} onclick */
export const link = (text, key, onclick) =>
  element("button", { type: "button", className: "link", name: key, onclick }, text);

/** @param {string} text */
export const empty = (text) => element("p", { className: "empty" }, text);

/** @param {Child[]} cells @param {string} className */
export const row = (cells, className = "") =>
  element("tr", { className }, ...cells.map((cell) => element("td", {}, cell)));

/** @param {string[]} headings @param {HTMLElement[]} rows @param {string | false} caption */
export function table(headings, rows, caption = false) {
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const parts = [element("thead", {}, head), element("tbody", {}, ...rows)];
  return element("table", {}, caption && element("caption", {}, caption), ...parts);
}

/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();

/**
 * Redraws `parent` if its data has changed, and keeps the keyboard's focus on the button of the same name.
 * @param {HTMLElement} parent
 * @param {unknown} data
 * @param {() => HTMLElement[]} draw
 */
export function redraw(parent, data, draw) {
  const state = JSON.stringify(data);
  if (drawn.get(parent) === state) return;
  drawn.set(parent, state);
  const focused = parent.contains(document.activeElement) && document.activeElement.getAttribute("name");
  parent.replaceChildren(...draw());
  const successor = focused && parent.querySelector(`[name="${CSS.escape(focused)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}
