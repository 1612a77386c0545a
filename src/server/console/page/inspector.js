// Shows two JSON documents side by side.

import { get } from "./api.js";
import { byId, element } from "./dom.js";

/**
 * @typedef {{ path: string, text: string }} Line
 * @param {unknown} value
 * @returns {Line[]} Indented JSON, each line with the keys that lead to it.
 */
function lines(value) {
  const keys = [];
  return (JSON.stringify(value, null, 2) ?? "").split("\n").map((text) => {
    const depth = text.search(/\S/) / 2;
    keys.length = Math.max(depth, 0);
    keys.push(text.trim().replace(/,$/, ""));
    return { path: keys.join("\n"), text };
  });
}

/** @param {string} heading @param {unknown} value @param {unknown} other What to mark the differences from. */
function pane(heading, value, other = value) {
  const shared = new Set(lines(other).map((line) => line.path));
  const drawn = lines(value).map(({ path, text }) => (shared.has(path) ? `${text}\n` : element("mark", {}, text)));
  const body = element("pre", { tabIndex: 0 }, value === undefined && "Nothing.");
  for (const line of drawn) body.append(line);
  return element("section", {}, element("h3", {}, heading), body);
}

/** @param {string} title @param {...HTMLElement} panes */
function open(title, ...panes) {
  byId("inspector-title").textContent = title;
  byId("documents").replaceChildren(...panes);
  byId("inspector").showModal();
  byId("documents").scrollTop = 0;
}

/** @param {string} name A resource's relative name. */
export async function inspectResource(name) {
  const read = async (served) => (await get("resources", { name, served }))[name];
  const [stored, served] = await Promise.all([read(false), read(true)]);
  open(name, pane("Stored", stored, served), pane("Served, through any view fault", served, stored));
}

/** @param {number} seq A call's number in the journal. */
export async function inspectCall(seq) {
  const call = await get("console/call", { seq });
  if (!call) throw new Error("The journal no longer holds that call.");
  const { verb, path, status, request, response } = call;
  open(`${verb} ${path}`, pane("Request", request), pane(`Response ${status}`, response));
}

/** @param {{ label: string, fault: unknown, fired: number }} fault */
export function inspectFault({ label, fault, fired }) {
  open(label, pane("Definition", fault), pane("Times fired", fired));
}
