import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import puppeteer from "puppeteer-core";
import { escapesWithoutSandbox, PROBE_NAMES } from "./escapes.js";
import { drawSeldom, expect, lessonOf, linkTo, test as base } from "./fixtures.js";
import { callWasm, Driver, findProgram } from "./product.js";

const executablePath = process.env.FIREFOX ?? findProgram(["firefox-esr", "firefox"]);

// Playwright drives only its own build of Firefox.
const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async firefox({}, use) {
    expect(executablePath, "Install Firefox, or set FIREFOX to its path").not.toBe("");
    const browser = await puppeteer.launch({ browser: "firefox", executablePath });
    const [page, errors] = [await browser.newPage(), []];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.evaluateOnNewDocument(drawSeldom);
    await page.setViewport({ width: 1366, height: 768 });
    const read = (selector) => page.evaluate((it) => document.querySelector(it)?.innerText ?? "", selector);
    const text = (selector) => expect.poll(() => read(selector), { timeout: 60_000 });
    const click = async (...selectors) => {
      for (const selector of selectors) await (await page.waitForSelector(selector, { visible: true })).click();
    };
    await use({ page, errors, text, click });
    await browser.close();
  },
});

test("in Firefox a page hosts a race, drives, reloads, keeps a track and opens a replay", async ({
  firefox,
  bridge,
}) => {
  const { page, errors, text, click } = firefox;
  const venue = await bridge("race --track oval --bots 0 --min-drivers 99");
  const driver = new Driver(venue.drivers, { name: "Ada" });
  const choose = async (selector, file) => (await page.$(selector)).uploadFile(resolve("tests/fixtures", file));
  await page.goto(venue.page);
  await text("#tower").toContain("Ada");
  await click("#race-drive");
  await text("#tower").toContain("Player");
  await page.reload();
  await text("#race-drive").toBe("Stop driving");
  await page.keyboard.down("ArrowUp");
  await expect.poll(() => Math.hypot(...driver.state.cars[1].vel)).toBeGreaterThan(3);
  await page.keyboard.up("ArrowUp");
  await click("#race-start");
  await text("#race-headline").toBe("On the grid");
  await page.keyboard.press(" ");
  await text("#race .banner").toContain("Paused");
  expect(driver.events.filter(({ state }) => state === "countdown")).toHaveLength(1);

  await click("#race-workshop");
  await choose("#import-chooser", "track-v1.json");
  await text("#workshop-facts").toContain("400 m long");
  await click("#workshop-race", ".question .primary");
  await text("#track-name").toMatch(/square/i);
  await expect.poll(async () => (await fetch(`${venue.page}tracks`)).json()).toHaveLength(1);

  await click("#race .time-bar [value=replays]");
  await choose("#replays-chooser", "race-v1.botyard");
  await text("#race .banner").toContain("Replay: race-v1");
  await page.keyboard.press("]");
  await text("#race .past-feed").toContain("Green flag");
  expect(errors).toEqual([]);
});

test("Firefox has the golden hashes, passes a lesson, and keeps the sandbox shut", async ({
  firefox,
  site,
  escapes,
}) => {
  const [{ page, errors, text, click }, probing] = [firefox, await escapes()];
  const go = (hash) => page.evaluate((hash) => void (location.hash = hash), hash);
  const expectGolden = async (game, run, file) => {
    expect(await callWasm(page, game, run)).toEqual(JSON.parse(readFileSync(`tests/fixtures/${file}.json`, "utf8")));
  };
  await page.goto(site);
  await text("#tower").toContain("Rocket");
  await expectGolden("race", "goldenRace", "golden-race");
  await expectGolden("race", "goldenRaceWithGrip", "golden-race-grip");

  await go("#/lesson/throttle");
  await text("#goal").toContain("Stop between");
  await click("#editor >>> .cm-line:nth-child(7)");
  await page.keyboard.type("if (distance > 105) return { brake: one };");
  await click("#run");
  await page.select("#race .time-bar select", "8");
  await text("#fault").toContain("at line 7. ReferenceError");
  await click(".help details:last-child summary", ".help button", ".question .primary");
  await text("body").not.toContain("Replace the code");
  await click("#run");
  await text("#goal").toContain("Passed in");

  await go(linkTo(lessonOf({}, { Thief: `import numpy\n${probing.python}` }).replace("~~~js\n", "~~~python\n")));
  await text("#tower").toContain("Thief");
  await click("#invitation button");
  await text("#output").toContain("Worker is closed");
  await text("#output").not.toMatch(/OPEN|Error/);

  await go(linkTo(lessonOf({ game: "tag" }, { Thief: probing.code })));
  await text("#scoreboard").toContain("Thief");
  await click("#invitation button");
  await text("#output").toContain("Worker is");
  await text("#output").not.toContain("OPEN");
  await expectGolden("tag", "goldenMatch", "golden-match");
  await expectGolden("tag", "goldenMatchForZones", "golden-match-zones");
  const expected = new RegExp(`one is not defined|Content-Security-Policy|:${probing.port}/`);
  expect([probing.connections, errors.filter((error) => !expected.test(error))]).toEqual([0, []]);
  expect(await escapesWithoutSandbox(page, probing)).toEqual(PROBE_NAMES);
});
