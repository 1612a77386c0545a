// Follows the journal, newest call first.

import { get } from "./api.js";
import { byId, draw, empty, row, span, status, table } from "./dom.js";
import { emulator, here, link, linkTo } from "./place.js";

/**
 * @typedef {{ seq: number, time: string, verb: string, path: string, status: number, method?: string, rpc?: string,
 *   resource?: string, error?: string, transport?: string, faults?: string[] }} Call
 */

/** The newest call that is drawn, and the run that it belongs to. */
let shown = { last: 0, run: "" };
let asked = 0;

/** Rows do not move while someone is pointing at them, or has the keyboard on one. */
const isHeld = () =>
  byId("paused").checked || byId("inspector").open || byId("calls").matches(":hover, :has(a:focus-visible)");

/** @param {Call} call */
function drawCall(call) {
  const faults = (call.faults ?? []).map((label) => span("tag", label));
  const failed = call.transport || call.status >= 400;
  const subject = call.resource ? linkTo(call.resource, call.resource) : call.path;
  const cells = [
    span("quiet", call.time.slice(11, 19)),
    status(call.transport ?? String(call.status), failed ? "bad" : "good"),
    span(
      "",
      link({ call: call.seq, run: emulator.run }, { class: "call" }, call.method ?? call.verb),
      call.rpc && span("quiet", " gRPC"),
    ),
    span("subject", ...faults, subject, call.error && span("bad line", call.error)),
  ];
  return row(call.seq, cells, faults.length > 0 ? "faulted" : "");
}

export async function refreshJournal() {
  const [{ find, method, code, label, faulted, everywhere }, turn] = [here(), ++asked];
  const until = isHeld() && shown.run === emulator.run && shown.last;
  const project = !everywhere && emulator.project;
  const query = { search: find, method, status: code, fault: label ?? (faulted && "*"), project, until };
  const { calls, last } = await get("console/calls", query);
  if (turn !== asked || (!until && shown.last && shown.run === emulator.run && isHeld())) return;
  shown = { last, run: emulator.run };
  byId("held").hidden = !until || byId("paused").checked;
  const none = empty(last > 0 ? "No call matches." : "No calls yet.");
  draw(byId("calls"), [calls.length > 0 ? table(["Time", "Got", "Method", "Resource"], calls.map(drawCall)) : none]);
}
