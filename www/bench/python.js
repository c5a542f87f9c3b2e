// Times Python in the page: the first Run, later ones, and a simple bot's latency through the bridge.
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { launchOptions, startBridge } from "../tests/product.js";

const SECONDS = 40;
const REPORTING = `
latencies = []
def on_welcome(welcome):
    print("ready")
def on_state(state):
    latencies.append(state["you"]["latency"])
    if len(latencies) == ${50 * SECONDS}:
        print(f"Latency 1 on {latencies.count(1) / len(latencies):.1%} of its first ${SECONDS} s.")
    return {"throttle": 0.1, "steer": road.towards(road.ahead(12))[1]}`;

const bridge = await startBridge("race --min-drivers 99", { profile: process.argv[2] ?? "release" });
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
const click = (name) => page.getByRole("button", { name, exact: true }).click();

async function put(code) {
  await page.getByRole("textbox", { name: /^Code/ }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(code);
}

/** Until the bot has its welcome. */
const timedRun = () =>
  page.evaluate(async () => {
    const [start, output] = [performance.now(), document.querySelector("#output")];
    document.querySelector("#run").click();
    await new Promise((done) =>
      new MutationObserver(() => output.textContent && done()).observe(output, { childList: true }),
    );
    return Math.round(performance.now() - start);
  });

await page.goto(`${bridge.page}#/race/code`);
await sleep(2000);
const chosenAt = performance.now();
await click("Python");
await page.getByText("def on_state").waitFor();
await put(REPORTING);
await timedRun();
console.log(`From choosing Python to the first bot's welcome: ${Math.round(performance.now() - chosenAt)} ms`);
for (const pause of [5000, 5000, 5000, 2000, 1000, 0]) {
  await sleep(pause);
  console.log(`A Run ${pause / 1000} s after the last: ${await timedRun()} ms`);
}
console.log(await page.getByText(/^Latency 1 on \d/).textContent({ timeout: 2000 * SECONDS }));
await put(`import numpy\n${REPORTING}`);
console.log(`The first Run with NumPy: ${await timedRun()} ms`);
await sleep(8000);
console.log(`A later one: ${await timedRun()} ms`);
await browser.close();
await bridge.stop();
