// The latency of 8 and of 32 prompt drivers, through a page that is drawing the race.
import { setTimeout as sleep } from "node:timers/promises";
import { Driver, startBridge } from "../tests/page/product.js";
import { hostInPage, judge, measure } from "./measure.js";

const WARM_UP_MS = 5000;
const MEASURED_MS = 60_000;
const figures = {};

for (const count of [8, 32]) {
  const bridge = await startBridge("race --bots 0 --laps 99", { profile: "release" });
  const { browser } = await hostInPage(bridge);
  const drivers = Array.from({ length: count }, (_, n) => new Driver(bridge.drivers, { name: `driver ${n}` }));
  await sleep(WARM_UP_MS);
  const read = measure(drivers);
  await sleep(MEASURED_MS);
  figures[`${count} drivers`] = read();
  await browser.close();
  await bridge.stop();
}
console.table(figures);
judge("8 drivers have latency 1 on 99% of ticks", figures["8 drivers"]["latency 1 (%)"] >= 99);
judge("32 drivers have at most 2 on 99% of ticks", figures["32 drivers"]["at most 2 (%)"] >= 99);
