// Drives the console in Chromium. `console.rs` runs this under `fauxzone exec`.
// With SCREENSHOTS set to a folder, it saves pictures there; docs/console.png is graph.png.
// THOUSANDS sets how many thousand instances the last test makes.

const assert = require("node:assert/strict");
const { after, afterEach, before, beforeEach, test } = require("node:test");
const { chromium } = require("playwright-core");

const { FAUXZONE_URL, CHROMIUM, SCREENSHOTS } = process.env;
const COMPUTE = "/compute/v1/projects/demo";
const CLUSTERS = "/v1/projects/demo/locations/us-central1/clusters";
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
let complaints;

/** @param {string} path @param {object} [body] Makes it a POST. @param {number} expected */
async function api(path, body, expected = 200) {
  const response = await fetch(FAUXZONE_URL + path, body && { method: "POST", body: JSON.stringify(body) });
  const text = await response.text();
  assert.equal(response.status, expected, text);
  return text && JSON.parse(text);
}

/** @param {string} name @param {number} targetSize */
function addGroup(name, targetSize) {
  const instanceTemplate = "global/instanceTemplates/web";
  return api(`${COMPUTE}/zones/us-central1-a/instanceGroupManagers`, { name, targetSize, instanceTemplate });
}

/** @param {string} name */
const photograph = (name) => SCREENSHOTS && page.screenshot({ path: `${SCREENSHOTS}/${name}.png` });

before(async () => {
  browser = await chromium.launch({ executablePath: CHROMIUM, args: [...QUIET, "--no-proxy-server"] });
});
after(() => browser.close());

beforeEach(async () => {
  await api("/_fauxzone/v1/reset", {}, 204);
  await api("/_fauxzone/v1/clock", { timing: "instant" });
  const nodePools = [
    { name: "system", initialNodeCount: 2, locations: ["us-central1-a"] },
    { name: "workers", initialNodeCount: 3, config: { machineType: "n2-standard-4" } },
  ];
  await api(CLUSTERS, { cluster: { name: "prod", nodePools } });
  const disks = [{ boot: true, initializeParams: { sourceImage: "projects/debian-cloud/global/images/family/debian-12" } }];
  const properties = { machineType: "e2-small", disks, networkInterfaces: [{}] };
  await api(`${COMPUTE}/global/instanceTemplates`, { name: "web", properties });

  page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  page.setDefaultTimeout(120_000);
  complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => request.url().startsWith(FAUXZONE_URL) || complaints.push(request.url()));
  await page.goto(`${FAUXZONE_URL}/_fauxzone`);
  await page.locator(".card.clusters").waitFor();
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(complaints, []);
});

test("injecting dangling-igm from the keyboard shows the broken link", async () => {
  await addGroup("web", 4);
  assert.equal(await page.locator(".broken").count(), 0);
  await page.getByLabel("Add a fault").selectOption("dangling-igm");
  await page.getByLabel("pool", { exact: true }).focus();
  await page.keyboard.type("workers");
  await page.keyboard.press("Enter");

  const broken = page.locator(".broken > .card");
  assert.match(await broken.innerText(), /BROKEN LINK\s+gke-prod-workers-\w+-grp/);
  const name = await broken.getAttribute("name");
  const pool = await api(`${CLUSTERS}/prod/nodePools/workers`);
  assert.ok(pool.instanceGroupUrls.some((url) => url.endsWith(name)));
  await api(`/compute/v1/${name}`, undefined, 404);

  const limit = { when: { method: "compute.networks.get", times: 1 }, reply: { status: 429 } };
  await api("/_fauxzone/v1/faults", { name: "rate-limit", ...limit });
  await api(`${COMPUTE}/global/networks/default`, undefined, 429);
  await api(`${COMPUTE}/global/networks/default`);
  assert.match(await page.locator("tr.faulted").innerText(), /429\s+compute\.networks\.get\s+rate-limit/);
  await page.locator("#faults li", { hasText: "rate-limit" }).getByText("Fired once").waitFor();
  await page.getByLabel("pool", { exact: true }).blur();
  await photograph("graph");

  await page.getByRole("button", { name: "Remove dangling-igm" }).press("Enter");
  await page.locator("#faults").getByText("dangling-igm").waitFor({ state: "detached" });
  assert.equal((await api("/_fauxzone/v1/faults")).length, 1);
});

test("a view fault shows as a difference between stored and served", async () => {
  await api("/_fauxzone/v1/faults", { when: { resource: "**/clusters/prod" }, view: { remove: ["addonsConfig"] } });
  await page.locator(".card.clusters").press("Enter");
  const [stored, served] = [0, 1].map((index) => page.locator("#documents section").nth(index));
  assert.match(await stored.locator("mark").first().innerText(), /"addonsConfig"/);
  assert.doesNotMatch(await served.innerText(), /addonsConfig/);
  await photograph("inspector");
  await page.keyboard.press("Escape");
  await page.locator(".card.clusters:focus").waitFor();
});

test("advancing the clock finishes an operation", async () => {
  await page.getByLabel("Timing").selectOption("manual");
  while ((await api("/_fauxzone/v1/clock")).timing.mode !== "manual");
  await addGroup("web", 1);
  await page.getByRole("link", { name: "Operations" }).click();
  const operation = page.locator("#view tr", { hasText: "instanceGroupManagers/web" });
  await operation.getByText("RUNNING").waitFor();
  await photograph("operations");
  await page.getByRole("button", { name: "Advance clock" }).click();
  await operation.getByText("DONE").waitFor();
});

test("names and labels are shown as text", async () => {
  const markup = "<b id=injected>bold</b>";
  const merge = { description: markup, resourceLabels: { [markup]: markup }, status: markup };
  await api("/_fauxzone/v1/faults", { name: markup, when: { resource: "**/clusters/prod" }, view: { merge } });
  await api(`${CLUSTERS}/prod`);
  for (const part of ["#faults", "#calls", "#view"]) await page.locator(part).getByText(markup).waitFor();
  await page.locator(".card.clusters").click();
  await page.locator("#documents").getByText(markup).first().waitFor();
  assert.equal(await page.locator("#injected").count(), 0);
});

test("the page stays small however many instances there are", async () => {
  const groups = Number(process.env.THOUSANDS ?? 1);
  await api(`${COMPUTE}/regions/us-central1/subnetworks/default/expandIpCidrRange`, { ipCidrRange: "10.128.0.0/16" });
  for (let group = 0; group < groups; group++) await addGroup(`fleet-${group}`, 1000);
  await page.locator(".branch", { hasText: `fleet-${groups - 1}` }).getByText("and 976 more").waitFor();
  assert.ok((await page.locator("*").count()) < 1000);
  await photograph("large");
  await page.getByRole("link", { name: "Resources" }).click();
  await page.getByLabel("Filter resources by name").fill("instances/fleet");
  await page.getByText(`Showing 200 of ${groups},000.`).waitFor();
  await photograph("resources");
});
