import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, test } from "./fixtures.js";
import { Driver } from "./product.js";

const role = (page) => page.locator("#race .role");

test("a second page watches, and takes over without a driver noticing", async ({ page, context, bridge }) => {
  const venue = await bridge("race --start-delay 0");
  const driver = new Driver(venue.drivers, { name: "Ada" });
  const ticks = [];
  driver.onState = ({ tick }) => ticks.push(tick);
  await page.goto(venue.page);
  await expect(page.locator("#race-headline")).toHaveText("Lap 1 of 3");

  const second = await context.newPage();
  await second.goto(venue.page);
  await expect(role(second)).toHaveText("Watching: another page hosts");
  await expect(second.locator("#tower")).toContainText("Ada");
  await page.close();
  await expect(role(second)).toHaveText("Running in this page");
  await second.reload();
  await expect(role(second)).toHaveText("Running in this page");

  const before = ticks.length;
  await expect.poll(() => ticks.length).toBeGreaterThan(before + 25);
  expect(ticks.every((tick, i) => i === 0 || tick > ticks[i - 1])).toBe(true);
  expect(driver.events.filter(({ state }) => state === "racing")).toHaveLength(1);
  expect(driver.state.session).toBe("racing");
});

test("a page watches a headless bridge, and its controls work", async ({ page, bridge }) => {
  await page.goto((await bridge("race --headless --min-drivers 99")).page);
  await expect(role(page)).toHaveText("Watching: the bridge hosts");
  await expect(page.locator("#race-headline")).toHaveText("Practice");
  await button(page, "Start now").click();
  await expect(page.locator("#lights")).toBeVisible();
  await expect(page.locator("#race-headline")).toHaveText("Lap 1 of 3");
  await button(page, "Restart").click();
  await expect(page.locator("#race-headline")).toHaveText("On the grid");
});

test("the page hosts lockstep, which waits for a driver at a breakpoint", async ({ page, bridge }) => {
  const venue = await bridge("race --lockstep --speed max --timeout 0");
  const driver = new Driver(venue.drivers, {});
  const latencies = new Set();
  driver.onState = ({ tick, you }) => {
    if (tick > 10) latencies.add(you.latency);
    if (tick !== 1000) return;
    driver.socket.pause();
    setTimeout(() => driver.socket.resume(), 500);
  };
  await page.goto(venue.page);
  await expect.poll(() => driver.state?.tick).toBeGreaterThan(1200);
  expect([...latencies]).toEqual([1]);
});

test("a lost bridge shows a message, and the page returns with the bridge", async ({ page, bridge }) => {
  const venue = await bridge("race");
  await page.goto(venue.page);
  await expect(role(page)).toHaveText("Running in this page");
  await venue.stop();
  await expect(page.getByRole("dialog")).toContainText("The bridge is gone");
  await bridge("race --track oval", { pagePort: new URL(venue.page).port });
  await expect(page.locator("#track-name")).toHaveText("oval");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("the page goes on alone after losing its bridge, if asked to", async ({ page, bridge }) => {
  const venue = await bridge("race --bots 0");
  await page.goto(venue.page);
  await expect(role(page)).toHaveText("Running in this page");
  await venue.stop();
  await button(page, "Go on without a bridge").click();
  await expect(page.locator("#race-headline")).toHaveText("Lap 1 of 3");
});

test("a panic in the worker shows its message", async ({ page, bridge, pageErrors }) => {
  await page.goto((await bridge("race")).page);
  await expect(page.locator("#tower")).toContainText("Rocket");
  for (const worker of page.workers()) {
    await worker.evaluate(async () => {
      const { simulate } = await import("../pkg/botyard_race_web.js");
      const second = simulate(undefined, undefined, "no function");
      second.open(1);
      second.hear(1, '{"type":"hello","name":"Ada"}');
    });
  }
  await expect(page.getByRole("dialog")).toContainText("a bot's relay only queues");
  pageErrors.length = 0;
});

test("a damaged record store is reported on the page, and racing goes on", async ({ page, bridge }) => {
  const venue = await bridge("race --track oval --speed 8");
  await page.goto(venue.page);
  writeFileSync(join(venue.dataDir, "records.sqlite3"), "not a database ".repeat(100));
  await expect(page.locator("#race .notice")).toContainText("Lap records are not being saved");
  await expect(page.locator("#race .feed")).toContainText("lap 2");
});
