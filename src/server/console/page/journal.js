// Follows the journal, newest call first.

import { get } from "./api.js";
import { byId, element, empty, link, redraw, row, status, table } from "./dom.js";
import { inspectCall } from "./inspector.js";

const ROWS = 200;

/**
 * @param {{ seq: number, time: string, verb: string, path: string, status: number, method?: string, resource?: string,
 *   error?: string, transport?: string, faults?: string[] }} call
 */
function drawCall(call) {
  const faults = (call.faults ?? []).map((label) => element("span", { className: "tag" }, label));
  const failed = call.transport || call.status >= 400;
  const cells = [
    element("span", { className: "quiet" }, call.time.slice(11, 19)),
    status(call.transport ?? String(call.status), failed ? "bad" : "good"),
    link(call.method ?? call.verb, String(call.seq), () => inspectCall(call.seq)),
    element("span", { title: call.error ?? call.path }, ...faults, call.resource ?? call.path),
  ];
  return row(cells, faults.length > 0 ? "faulted" : "");
}

export async function refreshJournal() {
  if (byId("paused").checked) return;
  const filter = byId("faulted-only").checked ? { faulted: true } : {};
  const { calls } = await get("journal", { limit: ROWS, bodies: false, ...filter });
  const draw = () => table(["Time", "Status", "Method", "Resource"], calls.toReversed().map(drawCall));
  redraw(byId("calls"), calls, () => [calls.length > 0 ? draw() : empty("No calls yet.")]);
}
