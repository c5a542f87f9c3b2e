import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { escapesWithoutSandbox, PROBE_NAMES, startEscapes } from "./escapes.js";
import { lessonOf, linkTo } from "./fixtures.js";
import { callWasm, findProgram, serveSite } from "./product.js";

const executablePath = process.env.FIREFOX ?? findProgram(["firefox-esr", "firefox"]);

// Playwright drives only its own build of Firefox.
test("Firefox has the golden hashes, passes a lesson, and keeps the sandbox shut", async () => {
  expect(executablePath, "Install Firefox, or set FIREFOX to its path").not.toBe("");
  const [site, browser] = await Promise.all([serveSite(), puppeteer.launch({ browser: "firefox", executablePath })]);
  const escapes = await startEscapes();
  try {
    const [page, errors] = [await browser.newPage(), []];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("dialog", (question) => question.accept());
    const text = (selector) =>
      expect.poll(() => page.evaluate((it) => document.querySelector(it)?.innerText ?? "", selector), {
        timeout: 60_000,
      });
    const go = (hash) => page.evaluate((hash) => void (location.hash = hash), hash);
    await page.setViewport({ width: 1366, height: 768 });
    await page.goto(site.address);
    await text("#tower").toContain("Rocket");
    const expectGolden = async (game, run, file) => {
      expect(await callWasm(page, game, run)).toEqual(JSON.parse(readFileSync(`tests/fixtures/${file}.json`, "utf8")));
    };
    await expectGolden("race", "goldenRace", "golden-race");

    await go("#/lesson/throttle");
    await text("#goal").toContain("Stop between");
    await page.click("#editor >>> .cm-line:nth-child(7)");
    await page.keyboard.type("if (distance > 105) return { brake: one };");
    await page.click("#run");
    await page.select("#race .time-bar select", "8");
    await text("#fault").toContain("at line 7. ReferenceError");
    for (const selector of [".help details:last-child summary", ".help button", "#run"]) await page.click(selector);
    await text("#goal").toContain("Passed in");

    await go(linkTo(lessonOf({ game: "tag" }, { Thief: escapes.code })));
    await text("#scoreboard").toContain("Thief");
    await page.click("#invitation button");
    await text("#output").toContain("Worker is");
    await text("#output").not.toContain("OPEN");
    await expectGolden("tag", "goldenMatch", "golden-match");
    const expected = new RegExp(`one is not defined|Content-Security-Policy|:${escapes.port}/`);
    expect([escapes.connections, errors.filter((error) => !expected.test(error))]).toEqual([0, []]);
    expect(await escapesWithoutSandbox(page, escapes)).toEqual(PROBE_NAMES);
  } finally {
    await browser.close();
    escapes.stop();
    site.stop();
  }
});
