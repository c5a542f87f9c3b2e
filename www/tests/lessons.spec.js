import { readFileSync } from "node:fs";
import { button, expect, test } from "./fixtures.js";

const read = (name) => readFileSync(`www/static/lessons/${name}.md`, "utf8");
const names = [...read("index").matchAll(/\((.+)\.md\)/g)].map(([, name]) => name);
const lessons = names.filter((name) => read(name).includes('"goal"'));
const verdict = (page) => page.locator("#goal [role=status]");
const hurry = (page) => page.getByRole("combobox", { name: "Speed" }).selectOption("16");

async function visit(page, site, name) {
  await page.goto(`${site}#/lesson/${name}`);
  await expect(page.locator("#brief h2")).toHaveText(read(name).match(/# (.*)/)[1]);
}

for (const game of ["race", "tag"]) {
  test(`each ${game} lesson's starter fails, and its solution passes`, async ({ page, site }) => {
    test.slow();
    const ofGame = lessons.filter((name) => read(name).includes(`"game": "${game}"`));
    expect(ofGame).toHaveLength(game === "race" ? 7 : 3);
    for (const name of ofGame) {
      await test.step(name, async () => {
        await visit(page, site, name);
        await expect.poll(() => page.locator("#brief img").evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
        await expect(verdict(page)).toBeVisible();
        await button(page, "Run").click();
        await hurry(page);
        await expect(verdict(page)).not.toContainText("Goal", { timeout: 60_000 });
        expect(await verdict(page).textContent()).toBe("Not yet");
        await expect(page.locator("#fault")).toBeHidden();
        await page.getByText("Solution", { exact: true }).click();
        await button(page, "Put it in the editor").click();
        await button(page, "Run").click();
        await expect(verdict(page)).not.toHaveText("Not yet");
        await expect(verdict(page)).not.toContainText("Goal", { timeout: 60_000 });
        expect(await page.locator("#goal").textContent()).toContain("Passed in");
      });
    }
    await button(page, "Lessons").click();
    await expect(page.locator("#lessons").getByText("✓ Passed")).toHaveCount(ofGame.length);
  });
}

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
