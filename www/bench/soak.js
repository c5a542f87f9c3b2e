// Good drivers among bad ones, for 20 minutes or for as many as the argument says. Linux only.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Driver, startBridge } from "../tests/product.js";
import { hostInPage, judge, measure } from "./measure.js";

const minutes = Number(process.argv[2] ?? 20);
const bridge = await startBridge("race --track oval --laps 2 --cooldown 5", { profile: "release" });
const { browser, page } = await hostInPage(bridge);
const system = await browser.newBrowserCDPSession();
const tally = {};
let running = true;

/** Connects a driver, and gives it a second to drive. */
async function join(hello) {
  const driver = new Driver(bridge.drivers, hello, 25);
  await sleep(1000);
  return driver;
}

/** Each returns what came of it. */
const nuisances = {
  async slowReader() {
    const { socket } = await join({ name: "slow" });
    socket.pause();
    await sleep(40_000);
    socket.resume();
    await sleep(3000);
    const open = socket.readyState === socket.OPEN;
    socket.close();
    return open ? "caught up" : "closed";
  },
  async flood() {
    const driver = await join({ name: "flood" });
    for (let n = 0; n < 3000; n++) driver.send({ type: "control", steer: 1 });
    const { code } = await driver.closed;
    await sleep(8000);
    return `closed with ${code}`;
  },
  async hugeFrame() {
    const driver = await join({ name: "huge" });
    driver.send({ type: "say", text: "x".repeat(1 << 20) });
    const { code } = await driver.closed;
    await sleep(15_000);
    return `closed with ${code}`;
  },
  async dropAndResume() {
    const first = await join({ name: `flaky ${Date.now()}` });
    first.socket.terminate();
    await sleep(4000);
    const second = await join({ token: first.welcome.token });
    second.socket.terminate();
    return second.welcome.carId === first.welcome.carId ? "same car" : "new car";
  },
  async restart() {
    await sleep(100_000);
    await page.locator("#race-start").click();
    return "done";
  },
};

const mebibytes = (bytes) => Number((bytes / 2 ** 20).toFixed(1));
const resident = (pid) => 1024 * Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1]);

async function memory() {
  const wasm = await page
    .workers()[0]
    .evaluate(async () => (await import("./pkg/botyard_race_web.js")).initSync().memory.buffer.byteLength);
  const tabs = (await system.send("SystemInfo.getProcessInfo")).processInfo.filter(({ type }) => type === "renderer");
  return {
    "bridge MiB": mebibytes(resident(bridge.pid)),
    "worker MiB": mebibytes(wasm),
    "tab MiB": mebibytes(Math.max(...tabs.map(({ id }) => resident(id)))),
  };
}

const good = await Promise.all(Array.from({ length: 8 }, (_, n) => join({ name: `good ${n}` })));
for (const [name, nuisance] of Object.entries(nuisances)) {
  (async () => {
    while (running) {
      const outcome = `${name}: ${await nuisance()}`;
      tally[outcome] = (tally[outcome] ?? 0) + 1;
    }
  })().catch((error) => running && judge(`${name} ran to the end: ${error}`, false));
}
const rows = {};
for (let tenth = 1; tenth <= 10; tenth++) {
  const read = measure(good);
  await sleep(minutes * 6000);
  rows[`minute ${(minutes * tenth) / 10}`] = { ...read(), ...(await memory()) };
}
running = false;

console.table(rows);
console.table(tally);
const samples = Object.values(rows);
judge(
  "the good drivers stay connected",
  good.every(({ socket }) => socket.readyState === socket.OPEN),
);
judge(
  "they stay at 50 Hz",
  samples.every((row) => row["states a second"] > 49.5),
);
for (const figure of ["bridge MiB", "worker MiB"]) {
  judge(`${figure} grows by under 1 in the second half`, samples[9][figure] - samples[4][figure] < 1);
}
await browser.close();
await bridge.stop();
process.exit();
