import { readdirSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { expect, test, verify } from "./fixtures.js";
import { Agent, Driver, launchOptions } from "./product.js";

/** Opens the page in a browser of its own, reloads it, kills that browser, and opens `page` instead. */
async function loseThePageTwice(venue, page, tick) {
  const progress = async () => {
    const from = tick() ?? 0;
    await expect.poll(() => tick() ?? 0).toBeGreaterThan(from + 300);
  };
  const doomed = await chromium.launchServer(launchOptions);
  try {
    const first = await (await chromium.connect(doomed.wsEndpoint())).newPage();
    await first.goto(venue.page);
    await progress();
    await first.reload();
    await progress();
  } finally {
    await doomed.kill();
  }
  await page.goto(venue.page);
}

async function expectOneWholeReplay(venue) {
  const folder = join(venue.dataDir, "replays");
  expect(readdirSync(folder)).toHaveLength(1);
  await expect.poll(() => verify(join(folder, readdirSync(folder)[0]))).toMatch(/^Verified: .*\n$/);
}

test("a race outlives a reload and a killed browser, on the driver's first socket", async ({ page, bridge }) => {
  const venue = await bridge("race --track oval --laps 2 --bots 1 --start-delay 0 --speed 4 --lockstep --timeout 0");
  const [driver, ticks] = [new Driver(venue.drivers, { name: "Ada" }, 35), []];
  driver.onState = ({ tick }) => ticks.push(tick);
  await loseThePageTwice(venue, page, () => driver.state?.tick);
  expect(driver.state.session).toBe("racing");

  await expect(page.locator("#results")).toContainText("Ada");
  await expect.poll(() => driver.state.session).toBe("finished");
  const own = (event) => driver.events.filter((it) => it.event === event && it.carId === driver.welcome.carId);
  const { results } = driver.events.find(({ event }) => event === "finish");
  expect(own("lap").map(({ lap }) => lap)).toEqual([1, 2]);
  expect(results.find(({ name }) => name === "Ada")).toMatchObject({ laps: 2, dnf: false });
  expect(ticks.every((tick, i) => i === 0 || tick > ticks[i - 1])).toBe(true);
  expect(new Set(driver.events.map((event) => JSON.stringify(event))).size).toBe(driver.events.length);
  expect([driver.socket.readyState, driver.errors]).toEqual([driver.socket.OPEN, []]);
  await expectOneWholeReplay(venue);
});

test("a match outlives them too, and its agents get each tick once", async ({ page, bridge }) => {
  const venue = await bridge("tag --rounds 1 --round-ticks 1800 --speed 4");
  const [agents, ticks] = [["Ada", "Bo"].map((name) => new Agent(venue.agents, name, { driveForward: 1 })), []];
  agents[0].onTick = () => void ticks.push(agents[0].sensors.tick);
  await loseThePageTwice(venue, page, () => ticks.at(-1));
  expect(agents[0].last.type).toBe("tick");

  await Promise.all(agents.map((agent) => agent.closed));
  expect(agents.map((agent) => agent.last.type)).toEqual(["match_end", "match_end"]);
  expect(ticks).toEqual(Array.from({ length: 1800 }, (_, tick) => tick));
  await expectOneWholeReplay(venue);
});
