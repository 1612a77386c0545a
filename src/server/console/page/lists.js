// Draws the tables of resources and operations.

import { element, empty, leaf, link, row, status, table, withinProject } from "./dom.js";
import { inspectResource } from "./inspector.js";

/**
 * @template Row
 * @typedef {{ total: number, rows: Row[] }} List
 */

/** @param {List<unknown>} list */
const shortfall = ({ total, rows }) => total > rows.length && `Showing ${rows.length} of ${total.toLocaleString("en")}.`;

/** @param {string} text @param {string} name */
const opener = (text, name) => link(text, name, () => inspectResource(name));

/** @param {List<{ name: string, status: string | null }>} list */
export function drawResources(list) {
  const rows = list.rows.map((resource) => {
    const parts = withinProject(resource.name).split("/");
    const cells = [opener(leaf(resource.name), resource.name), parts.at(-2), status(resource.status)];
    return row([...cells, element("span", { className: "quiet" }, parts.slice(0, -2).join("/"))]);
  });
  return rows.length ? table(["Name", "Kind", "Status", "Place"], rows, shortfall(list)) : empty("Nothing matches.");
}

/** @param {List<{ name: string, type: string, status: string, error: string | null, target: string, started: string }>} list */
export function drawOperations(list) {
  const rows = list.rows.map((operation) => {
    const done = operation.status === "DONE";
    return row([
      operation.started.slice(11, 19),
      opener(operation.type, operation.name),
      operation.error ? status("FAILED") : status(operation.status, done ? "good" : ""),
      withinProject(operation.target),
      element("span", { className: "bad", title: operation.error ?? "" }, operation.error),
    ]);
  });
  const headings = ["Started", "Operation", "Status", "Target", "Error"];
  return rows.length ? table(headings, rows, shortfall(list)) : empty("No operations yet.");
}
