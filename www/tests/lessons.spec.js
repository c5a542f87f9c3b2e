import { readFileSync } from "node:fs";
import { test as withoutBrowser } from "@playwright/test";
import { readLesson, writeLesson } from "../static/studio/lesson.js";
import { button, expect, fixture, test } from "./fixtures.js";
import { grade } from "./grading.js";

const read = (name) => readFileSync(`www/static/lessons/${name}.md`, "utf8");
const names = [...read("index").matchAll(/\((.+)\.md\)/g)].map(([, name]) => name);
const lessons = names.filter((name) => read(name).includes('"goal"'));
const verdict = (page) => page.locator("#goal [role=status]");
const hurry = (page) => page.getByRole("combobox", { name: "Speed" }).selectOption("16");

async function visit(page, site, name) {
  await page.goto(`${site}#/lesson/${name}`);
  await expect(page.locator("#brief h2")).toHaveText(read(name).match(/# (.*)/)[1]);
}

for (const name of lessons) {
  withoutBrowser(`the starters of ${name} fail, and its solutions pass, in both languages alike`, async () => {
    const gradesIn = (language) => {
      const lesson = readLesson(read(name), language);
      const own = lesson.bots.find(({ rival }) => !rival);
      expect([own.language, lesson.hints.length > 0]).toEqual([language, true]);
      expect([lesson.text, ...lesson.hints, lesson.solution.text].join()).not.toContain("`|`");
      const gradeWith = (code) =>
        grade({ ...lesson, bots: lesson.bots.map((bot) => (bot === own ? { ...bot, code } : bot)) });
      return Promise.all([own.code, lesson.solution.code].map(gradeWith));
    };
    const [inScript, inPython] = [await gradesIn("js"), await gradesIn("python")];
    expect(inScript).toMatchObject([{ passed: false }, { passed: true }]);
    expect(inPython).toMatchObject([
      { passed: false },
      { passed: true, seconds: expect.closeTo(inScript[1].seconds, 0) },
    ]);
  });
}

withoutBrowser("a lesson of version 2 reads in either language, and its library stays off", async () => {
  for (const [language, code] of [
    ["js", "const onState = () => road.length;"],
    ["python", "on_state = lambda _: road.length"],
  ]) {
    const lesson = readLesson(fixture("lesson-v2.md"), language);
    expect([lesson.languages, lesson.bots[0].language]).toEqual([["js", "python"], language]);
    expect(readLesson(writeLesson(lesson))).toEqual({ ...lesson, languages: [language] });
    const outcome = await grade({ ...lesson, bots: [{ ...lesson.bots[0], code }] }).catch((error) => error.message);
    expect(JSON.stringify(outcome)).toContain("This lesson switches the library off");
  }
});

withoutBrowser("each demonstration's Python, and each default bot's, runs without a fault", async () => {
  for (const name of ["own-race", "own-tag", ...names.filter((name) => !lessons.includes(name) && name !== "pack")]) {
    const lesson = readLesson(read(name), "python");
    const goal = { [lesson.game === "race" ? "laps" : "kills"]: 5, withinSeconds: 5 };
    expect([lesson.language, await grade({ ...lesson, setup: { ...lesson.setup, goal } })]).toMatchObject([
      "python",
      { seconds: 5 },
    ]);
  }
});

test("each lesson opens with its picture and its goal", async ({ page, site }) => {
  expect(lessons).toHaveLength(17);
  for (const name of lessons) {
    await visit(page, site, name);
    await expect.poll(() => page.locator("#brief img").evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
    await expect(verdict(page)).toHaveText("Goal");
    await expect(page.locator("#fault")).toBeHidden();
  }
});

test("in the page, each game's first lesson is failed, solved and ticked off", async ({ page, site }) => {
  for (const game of ["race", "tag"]) {
    await visit(
      page,
      site,
      lessons.find((name) => readLesson(read(name)).game === game),
    );
    await expect(verdict(page)).toBeVisible();
    await button(page, "Run").click();
    await hurry(page);
    await expect(verdict(page)).toHaveText("Not yet");
    await expect(page.locator("#fault")).toBeHidden();
    await page.getByText("Solution", { exact: true }).click();
    await button(page, "Put it in the editor").click();
    await button(page, "Run").click();
    await expect(verdict(page)).toContainText("Passed in");
  }
  await button(page, "Lessons").click();
  await expect(page.locator("#lessons").getByText("✓ Passed")).toHaveCount(2);
});

test("each demonstration of the gallery runs", async ({ page, site }) => {
  await page.goto(`${site}#/lessons`);
  for (const name of names.filter((name) => !lessons.includes(name))) {
    await page.locator(`#lessons [href$="/${name}"]`).click();
    await expect(page.locator("#brief h2")).toHaveText(read(name).match(/# (.*)/)[1]);
    await expect(page.locator("#tower-rows tr")).toHaveCount(read(name).match(/## Code/g)?.length ?? 12);
    await page.getByRole("combobox", { name: "Speed" }).selectOption("4");
    await expect
      .poll(async () => parseFloat(await page.locator("#race .strip b").first().textContent()))
      .toBeGreaterThan(8);
    await expect(page.locator("#fault")).toBeHidden();
    if (name === "latency-200")
      await expect(page.locator("#tower tr", { hasText: "Late" }).locator("td").last()).toHaveText(/^1[1-9]$/);
    await button(page, "Lessons").click();
  }
});
