// The latency of 8 and of 32 prompt drivers, through a page that is drawing the race.
import { setTimeout as sleep } from "node:timers/promises";
import { Driver, startBridge } from "../tests/product.js";
import { hostUnobserved, judge, measure } from "./measure.js";

const WARM_UP_MS = 5000;
const MEASURED_MS = 60_000;
const figures = {};

/** All drivers share one thread here, and none is prompt if it waits while the others parse their beacons. */
function withoutBeacons(data) {
  const end = data.indexOf(',"cars":[');
  return JSON.parse(end < 0 ? data : `${data.subarray(0, end)}}`);
}

for (const count of [8, 32]) {
  const bridge = await startBridge("race --bots 0 --laps 99", { profile: "release" });
  const browser = await hostUnobserved(bridge);
  const drivers = Array.from({ length: count }, (_, n) => new Driver(bridge.drivers, { name: `driver ${n}` }));
  for (const driver of drivers) driver.parse = withoutBeacons;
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
