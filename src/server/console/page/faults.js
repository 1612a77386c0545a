// Lists, adds and removes faults.

import { call, get, post } from "./api.js";
import { byId, element, link, redraw } from "./dom.js";
import { inspectFault } from "./inspector.js";

/**
 * @typedef {{ help: string, default: unknown, choices?: string[] }} Argument
 * @typedef {{ name: string, help: string, args: Record<string, Argument> }} Preset
 */

const OWN_RULE = "a rule of your own…";
const EXAMPLE = { when: { method: "compute.networks.insert", times: 2 }, reply: { status: 503 } };

export async function refreshFaults() {
  const faults = await get("faults");
  const drawFault = (fault) => {
    const onclick = async () => {
      await call(`faults/${fault.id}`, { method: "DELETE" });
      byId("preset").focus();
      await refreshFaults();
    };
    const times = fault.fired === 1 ? "once" : `${fault.fired} times`;
    const label = link(fault.label, `show ${fault.id}`, () => inspectFault(fault));
    const fired = element("p", { className: "quiet" }, fault.fired > 0 ? `Fired ${times}` : "Not fired yet");
    const remove = { type: "button", name: `remove ${fault.id}`, ariaLabel: `Remove ${fault.label}`, onclick };
    return element("li", {}, element("div", {}, label, fired), element("button", remove, "Remove"));
  };
  const none = element("li", { className: "quiet" }, "None in force.");
  redraw(byId("faults"), faults, () => (faults.length > 0 ? faults.map(drawFault) : [none]));
}

/** @param {[string, Argument]} argument */
function field([name, { help, default: usual, choices }]) {
  const options = () => ["", ...choices].map((choice) => new Option(choice || String(usual ?? ""), choice));
  const input = choices
    ? element("select", { name }, ...options())
    : element("input", { name, placeholder: String(usual ?? "") });
  return element("label", { title: help }, name, input);
}

/** @param {Preset | undefined} preset */
function choose(preset) {
  byId("preset-help").textContent = preset?.help ?? "A when and one action, as JSON.";
  byId("fault-refusal").textContent = "";
  const rule = { name: "rule", rows: 11, ariaLabel: "Rule", spellcheck: false, value: JSON.stringify(EXAMPLE, null, 2) };
  byId("arguments").replaceChildren(...(preset ? Object.entries(preset.args).map(field) : [element("textarea", rule)]));
}

/** @param {() => Promise<void>} refresh Redraws the page after a change. */
export async function setUpFaults(refresh) {
  /** @type {Preset[]} */
  const presets = await get("presets");
  const chosen = () => presets.find((preset) => preset.name === byId("preset").value);
  byId("preset").append(...[...presets.map((preset) => preset.name), OWN_RULE].map((name) => new Option(name, name)));
  byId("preset").onchange = () => choose(chosen());
  choose(chosen());

  byId("add-fault").onsubmit = async (event) => {
    event.preventDefault();
    const given = Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value !== ""));
    try {
      await post("faults", chosen() ? { preset: chosen().name, with: given } : JSON.parse(String(given.rule ?? "")));
      byId("fault-refusal").textContent = "";
    } catch (error) {
      byId("fault-refusal").textContent = error.message;
    }
    await refresh();
  };
}
