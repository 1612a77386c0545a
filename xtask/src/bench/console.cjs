// Clicks about in the console of the emulator at the URL given, while 100 calls a second arrive.
// Prints the milliseconds from each click to the frame after the one in which its answer is on the page.

const { chromium } = require("playwright-core");

const url = process.argv[2];

/** Runs in the page. @param {[string, string]} selectors What to click, and what then appears. */
async function timeClick([target, answer]) {
  const frame = () => new Promise(requestAnimationFrame);
  const started = performance.now();
  document.querySelector(target).click();
  while (!document.querySelector(answer)) await frame();
  await frame();
  return performance.now() - started;
}

const OPEN = "#inspector[open] pre";
const CLOSE = ["#inspector .bar button", "#inspector:not([open])"];
const CLICKS = [
  [".card.clusters", OPEN],
  CLOSE,
  [".member", OPEN],
  CLOSE,
  ["#calls a.call", OPEN],
  CLOSE,
  ["nav a:nth-child(2)", "#view caption"],
  ["nav a:nth-child(1)", "#view .tree"],
];

async function main() {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--no-proxy-server", "--disable-background-networking"],
  });
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  const traffic = setInterval(
    () => fetch(`${url}/v1/projects/demo/locations/us-central1/clusters/large`).then((it) => it.text()),
    10,
  );
  await page.goto(`${url}/_fauxzone/`);
  await page.waitForTimeout(5000);
  const times = [];
  for (let round = 0; round < 10; round++) {
    for (const click of CLICKS) {
      await page.waitForTimeout(100 + Math.random() * 400);
      const time = await page.evaluate(timeClick, click);
      if (click !== CLOSE) times.push(time);
    }
  }
  clearInterval(traffic);
  await browser.close();
  console.log(JSON.stringify(times));
}

main();
