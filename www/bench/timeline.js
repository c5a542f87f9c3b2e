// How long a seek takes in a 30-minute race of 8 cars, and how the page's memory grows over hours of racing.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bindingsUrl, Driver, dropFile, startBridge } from "../tests/product.js";
import { hostInPage, judge } from "./measure.js";

const TICKS_AN_HOUR = 180_000;
const SEEKS = 300;
const BOUND_MIB = 150;
const rounded = (value) => Number(value.toFixed(1));

async function recordHalfAnHour() {
  const args = "race --headless --lockstep --speed max --bots 7 --min-drivers 8 --laps 999";
  const bridge = await startBridge(args, { profile: "release" });
  const driver = new Driver(bridge.drivers, { name: "Driver" }, 30);
  await new Promise((done) => (driver.onState = ({ tick }) => tick > TICKS_AN_HOUR / 2 + 400 && done()));
  driver.socket.pause();
  await sleep(500);
  const folder = join(bridge.dataDir, "replays");
  const file = readFileSync(join(folder, readdirSync(folder)[0]));
  driver.socket.terminate();
  await bridge.stop();
  return file;
}

/** From the slider's event until the state and the feed are in place. The plots follow over the next frames. */
async function timeSeeks(file) {
  const bridge = await startBridge("race", { profile: "release" });
  const { browser, page } = await hostInPage(bridge);
  await dropFile(page, "long.botyard", file);
  await page.getByText("Replay: long").waitFor();
  const times = await page.locator("#race .timeline input").evaluate(async (slider, seeks) => {
    const times = [];
    for (let n = 1; n <= seeks; n++) {
      slider.valueAsNumber = Number(slider.min) + Math.floor(((n * 0.618_034) % 1) * (slider.max - slider.min));
      const start = performance.now();
      slider.dispatchEvent(new Event("input"));
      times.push(performance.now() - start);
      // Time for the plots to be filled, as between two clicks.
      for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame);
    }
    return times.sort((a, b) => a - b);
  }, SEEKS);
  const length = (await page.locator("#race .clock b").textContent()).split(" / ")[1];
  await browser.close();
  await bridge.stop();
  const [median, slowest] = [times[SEEKS / 2], times.at(-1)].map(rounded);
  return { length, "file (MB)": rounded(file.length / 1e6), "median (ms)": median, "slowest (ms)": slowest };
}

/** The page's wasm memory and its scripts' heap, in MiB, after each hour of the game's time. */
async function watchMemory(cars, speed, hours) {
  const args = `race --headless --bots ${cars} --laps 10 --cooldown 1 --speed ${speed}`;
  const bridge = await startBridge(args, { profile: "release" });
  const { browser, page } = await hostInPage(bridge, "Watching");
  const [tools, figures] = [await page.context().newCDPSession(page), {}];
  for (let hour = 1; hour <= hours; hour++) {
    const slider = page.locator("#race .timeline input");
    while (Number(await slider.getAttribute("max")) < hour * TICKS_AN_HOUR) await sleep(500);
    await tools.send("HeapProfiler.collectGarbage");
    const wasm = await page.evaluate(
      async (url) => (await import(url)).default().then((it) => it.memory.buffer.byteLength),
      await bindingsUrl(page, "race"),
    );
    figures[`after ${hour} h`] = rounded((wasm + (await tools.send("Runtime.getHeapUsage")).usedSize) / 2 ** 20);
  }
  await browser.close();
  await bridge.stop();
  return figures;
}

const seeks = await timeSeeks(await recordHalfAnHour());
console.table({ "a seek": seeks });
const memory = { "8 cars": await watchMemory(8, 100, 3), "32 cars": await watchMemory(32, 40, 2) };
console.table(memory);
judge("a seek takes under 50 ms", seeks["slowest (ms)"] < 50);
const most = Math.max(...Object.values(memory).flatMap(Object.values));
judge(`the page stays under ${BOUND_MIB} MiB`, most < BOUND_MIB);
