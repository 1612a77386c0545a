// Draws a project as a tree: cluster, node pool, instance group manager, instances.

import { element, empty, leaf, status, tone } from "./dom.js";
import { inspectResource } from "./inspector.js";

/**
 * @typedef {object} Branch
 * @property {string} name
 * @property {string} status
 * @property {string} detail
 * @property {string | null} broken Why the link to it leads nowhere.
 * @property {Branch[]} children
 * @property {number} more How many children are not drawn.
 */

const KINDS = { clusters: "Cluster", nodePools: "Node pool", instanceGroupManagers: "Instance group manager" };

/** @param {Branch} node @param {string} className @param {...import("./dom.js").Child} children */
const opener = ({ name, status }, className, ...children) =>
  element(
    "button",
    { type: "button", className, name, title: `${name} ${status}`, onclick: () => inspectResource(name) },
    ...children,
  );

/** @param {Branch} node @param {(name: string) => string} label */
function members({ children, more }, label) {
  const chips = children.map((child) => opener(child, `member ${tone(child.status)}`, label(leaf(child.name))));
  const rest = more > 0 && element("span", { className: "quiet" }, `and ${more.toLocaleString("en")} more`);
  return chips.length > 0 && element("div", { className: "members" }, ...chips, rest);
}

/** @param {Branch} node @returns {HTMLElement} */
function branch(node) {
  const collection = node.name.split("/").at(-2);
  const state = node.broken ? status("BROKEN LINK", "bad") : status(node.status);
  const card = opener(
    node,
    `card ${collection}`,
    element("span", { className: "kind" }, KINDS[collection], state),
    element("strong", {}, leaf(node.name)),
    element("span", { className: "quiet" }, node.detail),
    node.broken && element("span", { className: "bad" }, node.broken),
  );
  const below =
    collection === "instanceGroupManagers"
      ? members(node, (name) => name.slice(name.lastIndexOf("-") + 1))
      : element("ul", { className: "children" }, ...node.children.map(branch));
  return element("li", { className: node.broken ? "branch broken" : "branch" }, card, below);
}

/** @param {{ roots: Branch[], more: number, loose: Branch }} graph */
export function drawGraph({ roots, more, loose }) {
  const branches = roots.map(branch);
  if (more > 0) branches.push(element("li", { className: "quiet" }, `${more} more are under Resources.`));
  if (loose.children.length > 0) {
    const count = (loose.children.length + loose.more).toLocaleString("en");
    const heading = [element("span", { className: "kind" }, "Instances"), element("strong", {}, "In no group")];
    const card = element("div", { className: "card" }, ...heading, element("span", { className: "quiet" }, count));
    branches.push(element("li", { className: "branch" }, card, members(loose, String)));
  }
  if (branches.length === 0) return empty("No clusters, groups or instances yet. The rest is under Resources.");
  return element("ul", { className: "tree" }, ...branches);
}
