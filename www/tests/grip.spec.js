// The car with grip in the page: choosing it, its plots, its racing line and its records.
import { ELLIPSE, openEditor, stroke, visit } from "./drawing.js";
import { answer, button, downloadBy, expect, test } from "./fixtures.js";

test("the car is chosen in the setup, and has plots, an ideal lap and records of its own", async ({ page, site }) => {
  await visit(page, `${site}#/race/code`);
  await expect(button(page, "Run")).toBeVisible();
  await expect(page.locator("#g-g")).toBeHidden();
  await page.getByRole("link", { name: "Close the code" }).click();
  await button(page, "Track and setup").click();
  await page.locator("#tracks").getByText("Oval").click();
  // More laps than the test has time for, so the race is still running at its end.
  await page.locator("[name=laps]").fill("99");
  await page.locator("[name=car]").selectOption("grip");
  await page.locator("[name=mu]").fill("0.9");
  await page.getByLabel("Tortoise").uncheck();
  await page.getByLabel("Comet").check();
  await button(page, "Apply").click();
  await expect(page.locator("#tower-rows tr")).toHaveText([
    /Rocket|Apex|Comet/,
    /Rocket|Apex|Comet/,
    /Rocket|Apex|Comet/,
  ]);
  await page.reload();
  await expect(page.locator("#g-g")).toBeVisible();
  await expect(page.locator("#car-name")).toHaveText("grip car, mu 0.9");
  await expect(page.locator("#tower")).toContainText("Comet");
  await expect(button(page, "Racing line")).toHaveAttribute("aria-pressed", "true");
  await button(page, "Racing line").click();
  await expect(button(page, "Racing line")).toHaveAttribute("aria-pressed", "false");

  await page.getByRole("combobox", { name: "Speed" }).selectOption("16");
  await button(page, "Laps").click();
  await expect(page.locator(".losses")).toContainText(/Most time is lost here: [\d.]+ s in corner \d/, {
    timeout: 30_000,
  });
  await button(page, "Replays").click();
  expect((await downloadBy(page, "Export telemetry")).split("\n")[0]).toContain("slip_rad");
  await page.keyboard.press("Escape");
  await button(page, "Records").click();
  await expect(page.locator("#records")).toContainText("grip car, mu 0.9");
  await expect(page.locator("#records-rows")).toContainText("Comet");

  await page.keyboard.press("Escape");
  await button(page, "Track and setup").click();
  await page.locator("[name=car]").selectOption("kinematic");
  await page.getByLabel("House cars").fill("0");
  await button(page, "Apply").click();
  await answer(page, "End the race and apply");
  await expect(page.locator("#g-g")).toBeHidden();
  await button(page, "Records").click();
  await expect(page.locator("#records")).not.toContainText("Comet");
});

test("in the editor, the racing line follows each change of the track", async ({ page, site }) => {
  await visit(page, site);
  await openEditor(page);
  await stroke(page, ELLIPSE);
  const facts = page.locator("#workshop-line li");
  await expect(facts).toHaveText([/The ideal lap takes/, /The slowest corner/, /at full throttle/]);
  const lapTime = async () => parseFloat((await facts.first().textContent()).match(/[\d.]+/)[0]);
  const before = await lapTime();
  await page.getByLabel("Width", { exact: true }).fill("24");
  await expect.poll(lapTime).toBeLessThan(before);
});
