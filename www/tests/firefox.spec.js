import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { ESCAPES } from "./escapes.js";
import { lessonOf, linkTo } from "./fixtures.js";
import { serveSite } from "./product.js";

const FIND_FIREFOX = "command -v firefox-esr || command -v firefox || true";
const executablePath = process.env.FIREFOX ?? execFileSync("sh", ["-c", FIND_FIREFOX], { encoding: "utf8" }).trim();

// Playwright drives only its own build of Firefox.
test("Firefox has the golden hashes, passes a lesson, and keeps the sandbox shut", async () => {
  expect(executablePath, "Install Firefox, or set FIREFOX to its path").not.toBe("");
  const [site, browser] = await Promise.all([serveSite(), puppeteer.launch({ browser: "firefox", executablePath })]);
  const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  let connections = 0;
  server.on("connection", () => connections++);
  await once(server, "listening");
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
      const bindings = `${site.address}pkg/botyard_${game}_web.js`;
      const summary = await page.evaluate(async (url, run) => (await import(url))[run](), bindings, run);
      expect(summary).toEqual(JSON.parse(readFileSync(`tests/fixtures/${file}.json`, "utf8")));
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

    await go(linkTo(lessonOf({ game: "tag" }, { Thief: ESCAPES.code(`127.0.0.1:${server.address().port}`) })));
    await text("#scoreboard").toContain("Thief");
    await page.click("#invitation button");
    await text("#output").toContain("Worker is");
    await text("#output").not.toContain("OPEN");
    await expectGolden("tag", "goldenMatch", "golden-match");
    const expected = new RegExp(`one is not defined|Content-Security-Policy|:${server.address().port}/`);
    expect([connections, errors.filter((error) => !expected.test(error))]).toEqual([0, []]);
  } finally {
    await browser.close();
    server.close();
    site.stop();
  }
});
