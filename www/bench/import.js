// How soon a dropped 20 km circuit shows, and how an import's time and memory grow with its points. Linux only.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { dropFile, startBridge } from "../tests/product.js";
import { hostInPage, judge } from "./measure.js";

const RUNS = 5;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const rounded = (value) => Number(value.toFixed(1));

/** A winding loop of about 20 km, with a little noise, in metres. */
function circuit(count) {
  return Array.from({ length: count }, (_, n) => {
    const angle = (2 * Math.PI * n) / count;
    const radius = 2200 + 400 * Math.sin(5 * angle) + 80 * Math.sin(23 * angle) + 12 * Math.sin(97 * angle);
    const shaken = radius + 0.5 * Math.sin(n * n);
    return [shaken * Math.cos(angle), shaken * Math.sin(angle)];
  });
}

const FORMATS = {
  csv: (points) => `x_m,y_m\n${points.map(([x, y]) => `${x.toFixed(3)},${y.toFixed(3)}\n`).join("")}`,
  gpx(points) {
    const point = ([x, y]) => `<trkpt lat="${(50 + y / 111_229).toFixed(8)}" lon="${(7 + x / 71_696).toFixed(8)}"/>\n`;
    return `<gpx version="1.1"><trk><trkseg>${points.map(point).join("")}</trkseg></trk></gpx>`;
  },
};

/** Milliseconds from the next event of this kind until the frame after an element has this text. */
function stopwatch(page, event, selector, text) {
  const watch = ([event, selector, text]) => {
    let start;
    addEventListener(event, () => (start = performance.now()), { capture: true, once: true });
    const elapsed = new Promise((done) => {
      const look = () =>
        start && document.querySelector(selector).textContent.includes(text)
          ? requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)))
          : requestAnimationFrame(look);
      look();
    });
    return { elapsed };
  };
  return page
    .evaluateHandle(watch, [event, selector, text])
    .then((handle) => () => handle.evaluate((it) => it.elapsed));
}

const inPage = {};
for (const [format, write] of Object.entries(FORMATS)) {
  const [previews, races] = [[], []];
  let lap;
  // A new browser each time, so that every run loads the importer too.
  for (let run = 0; run < RUNS; run++) {
    const bridge = await startBridge("race", { profile: "release" });
    const { browser, page } = await hostInPage(bridge);
    await page.locator("#race .feed").getByText("Green flag").waitFor();
    const previewed = await stopwatch(page, "drop", "#workshop-facts", "The lap is");
    await dropFile(page, `ring.${format}`, write(circuit(8000)));
    previews.push(await previewed());
    lap = Number((await page.locator("#workshop-facts").textContent()).match(/\d+/)[0]);
    const raced = await stopwatch(page, "click", "#track-name", "ring");
    await page.locator("#workshop-race").click();
    races.push(await raced());
    await browser.close();
    await bridge.stop();
  }
  inPage[format] = {
    "lap (m)": lap,
    "drop to preview (ms)": rounded(median(previews)),
    "click to race (ms)": rounded(median(races)),
  };
}

const MEASURE = `import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1024)
sys.exit(status != 0)`;
const scratch = await startBridge("tag", { profile: "release" });
const growth = {};
for (const [format, write] of Object.entries(FORMATS)) {
  for (const count of [30_000, 300_000]) {
    const file = join(scratch.dataDir, `ring.${format}`);
    writeFileSync(file, write(circuit(count)));
    const command = ["-c", MEASURE, "target/release/botyard", "track", "import", file, "-o", `${file}.json`];
    const runs = Array.from({ length: RUNS }, () => String(execFileSync("python3", command)).split(" ").map(Number));
    const [time, memory] = [0, 1].map((column) => rounded(median(runs.map((run) => run[column]))));
    growth[`${format}, ${count} points`] = { "CPU time (ms)": time, "peak memory (MiB)": memory };
  }
}
await scratch.stop();

console.table(inPage);
console.table(growth);
for (const format of Object.keys(FORMATS)) {
  judge(`a 20 km ${format} file shows in under 1 s`, inPage[format]["drop to preview (ms)"] < 1000);
  const [few, many] = [growth[`${format}, 30000 points`], growth[`${format}, 300000 points`]];
  for (const figure of Object.keys(few)) {
    const ratio = many[figure] / few[figure];
    judge(`ten times the points of ${format} cost at most 12 times the ${figure}: ${rounded(ratio)}`, ratio <= 12);
  }
}
