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
  const venue = await bridge("tag");
  await page.goto(`${venue.page}#/race`);
  await expect(role(page)).toContainText("without a bridge");
  await venue.stop();
  await button(page, "Go on without a bridge").click();
  await expect(page.locator("#race .notice")).toBeHidden({ timeout: 1 });
  // The bridge's return must not reload the page now.
  await page.evaluate(() => (document.title = "not reloaded"));
  await bridge("tag", { pagePort: new URL(venue.page).port });
  await page.getByRole("link", { name: "Laser tag" }).click();
  await expect(page.locator("#tag .role")).toContainText("without a bridge");
  await expect(page.locator("#tag .clock b")).toHaveText(/0:0[3-9]/);
  expect(await page.title()).toBe("not reloaded");
});

/** Makes the page's worker panic on any message from the bridge that has the word "fatal" in it. */
async function plantPanic(page) {
  await expect(role(page)).toHaveText(/Running|Watching/);
  await page.workers()[0].evaluate(() => {
    const { get } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data");
    Object.defineProperty(MessageEvent.prototype, "data", {
      get() {
        const data = get.call(this);
        if (data instanceof ArrayBuffer && new TextDecoder().decode(data).includes("fatal")) {
          // The worker posts to itself once the host has taken a message, and panics if it cannot.
          MessagePort.prototype.postMessage = undefined;
        }
        return data;
      },
    });
  });
}

test("a panic is shown, and its message reaches no other host", async ({ page, context, bridge, pageErrors }) => {
  // Paused, so that the fatal message is all that the host has to do.
  const venue = await bridge("race --paused");
  await page.goto(venue.page);
  await plantPanic(page);
  const second = await context.newPage();
  await second.goto(venue.page);
  await plantPanic(second);
  const driver = new Driver(venue.drivers, { name: "Ada" });
  await expect(second.locator("#tower")).toContainText("Ada");

  driver.send({ type: "say", text: "fatal" });
  await expect(page.getByRole("dialog")).toContainText("null can be posted");
  await expect.poll(() => driver.errors).toEqual([expect.stringContaining("was dropped")]);
  await expect(role(second)).toHaveText("Running in this page");
  await second.keyboard.press("k");
  await expect.poll(() => driver.state?.tick).toBeGreaterThan(10);
  await expect(second.getByRole("dialog")).toHaveCount(0);
  await page.close();
  pageErrors.length = 0;
});

test("a damaged record store is reported on the page, and racing goes on", async ({ page, bridge }) => {
  const venue = await bridge("race --track oval --speed 8");
  await page.goto(venue.page);
  writeFileSync(join(venue.dataDir, "records.sqlite3"), "not a database ".repeat(100));
  await expect(page.locator("#race .notice")).toContainText("Lap records are not being saved");
  await expect(page.locator("#race .feed")).toContainText("lap 2");
});

test("a hosting page does not blame a driver for a suspension of the bridge", async ({ page, bridge }) => {
  const venue = await bridge("race --lockstep --timeout 3000");
  const driver = new Driver(venue.drivers, { name: "Ada" });
  await page.goto(venue.page);
  await expect.poll(() => driver.state?.tick).toBeGreaterThan(25);
  process.kill(venue.pid, "SIGSTOP");
  await page.waitForTimeout(3500);
  const { tick } = driver.state;
  process.kill(venue.pid, "SIGCONT");
  await expect.poll(() => driver.state.tick).toBeGreaterThan(tick + 25);
  expect(driver.errors).toEqual([]);
});
