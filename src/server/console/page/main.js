// Wires the page together, and keeps it current.

import { get, post } from "./api.js";
import { byId, empty, redraw } from "./dom.js";
import { refreshFaults, setUpFaults } from "./faults.js";
import { drawGraph } from "./graph.js";
import { refreshJournal } from "./journal.js";
import { drawOperations, drawResources } from "./lists.js";

const VIEWS = { graph: drawGraph, resources: drawResources, operations: drawOperations };
const INTERVAL_MS = 700;

/** What the controls ask for. */
function wanted() {
  const view = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "graph";
  return { view, project: byId("project").value, search: byId("search").value };
}

async function refreshView() {
  const asked = wanted();
  const { view, ...query } = asked;
  const { projects, project, content } = await get(`console/${view}`, query);
  if (JSON.stringify(asked) !== JSON.stringify(wanted())) return;

  for (const tab of document.querySelector("nav").querySelectorAll("a")) {
    tab.ariaCurrent = tab.hash === `#${view}` ? "page" : null;
  }
  byId("search").hidden = view !== "resources";
  redraw(byId("project"), projects, () => projects.map((id) => new Option(id, id, false, id === project)));
  const draw = () => (content ? VIEWS[view](content) : empty("No project yet. One appears with its first API call."));
  redraw(byId("view"), [view, content], () => [draw()]);
}

async function refreshClock() {
  const { now, timing } = await get("clock");
  byId("now").textContent = `${now.slice(0, 10)} ${now.slice(11, 19)} UTC`;
  if (document.activeElement !== byId("timing")) byId("timing").value = timing.mode;
}

async function refresh() {
  await Promise.all([refreshView(), refreshJournal(), refreshFaults(), refreshClock()]);
}

/** @param {Error | null} error */
function report(error) {
  byId("trouble").textContent = error?.message ?? "";
}

/** @param {object} change */
async function changeClock(change) {
  await post("clock", change);
  report(null);
  await refresh();
}

addEventListener("unhandledrejection", (event) => report(event.reason));
addEventListener("hashchange", refreshView);
for (const id of ["project", "search", "faulted-only", "paused"]) byId(id).oninput = refresh;
byId("timing").onchange = (event) => changeClock({ timing: event.target.value });
byId("advance").onsubmit = (event) => {
  event.preventDefault();
  return changeClock({ advance: event.target.by.value });
};

await setUpFaults(refresh);
for (let failing = false; ; await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS))) {
  if (document.hidden) continue;
  const error = await refresh().catch((error) => error);
  if (error || failing) report(error);
  failing = Boolean(error);
}
