// Code, passes and texts: where they are listed, whose they are, and when code runs.
import { answer, button, downloadBy, editor, expect, fixture, lessonOf, linkTo, putCode, test } from "./fixtures.js";
import { dropFile } from "./product.js";

const passes = (page) => page.locator("#lessons-list small");
const lessonLink = (page, name) => page.locator("#lessons-list").getByRole("link", { name });

test("work in a shared link is listed, and its bots can be reset and restored", async ({ page, site }) => {
  await page.addInitScript(() => (navigator.storage.persist = async () => (window.persisted = true)));
  await page.goto(site + linkTo(lessonOf({}, { Ada: "// Ada's", Bo: "// Bo's" })));
  await button(page, "Remove this bot").click();
  await answer(page, "Remove it");
  await expect(editor(page)).toHaveText("// Bo's");
  await putCode(page, "// Mine");
  await page.getByRole("link", { name: "Close the code" }).click();
  expect(await page.evaluate(() => window.persisted)).toBe(true);

  await button(page, "Lessons").click();
  await lessonLink(page, "A test Code of Bo").click();
  await expect(editor(page)).toHaveText("// Mine");
  await expect(button(page, "Run the code")).toBeVisible();
  await button(page, "Reset").click();
  await answer(page, "Replace it");
  await expect(editor(page)).toHaveText("// Bo's");
  await button(page, "Restore").click();
  await answer(page, "Restore it");
  await expect(page.getByRole("combobox", { name: "Whose code" }).locator("option")).toHaveText(["Ada", "Bo"]);
  await expect(editor(page)).toHaveText("// Ada's");

  await page.goBack();
  await expect(page.locator("#lessons")).toBeVisible();
  await expect(lessonLink(page, "A test")).toHaveCount(0);
  await page.goForward();
  await expect(page.locator("#lessons")).toBeHidden();
});

test("a typed name outlives a reload, and Ctrl+Z in its field leaves the code alone", async ({ page, site }) => {
  await page.goto(`${site}#/race/code`);
  await putCode(page, "// Mine");
  await page.keyboard.type("!");
  const name = page.locator("#bot-name");
  await name.click();
  for (let times = 0; times < 3; times++) await page.keyboard.press("Control+z");
  await expect(editor(page)).toHaveText("// Mine!");
  await name.fill("Ada");
  await page.reload();
  await expect(name).toHaveValue("Ada");
});

test("any description gives a link that opens, and Share remembers it", async ({ page, context, site }) => {
  const other = await context.newPage();
  await page.goto(`${site}#/race/code`);
  await expect(editor(page)).toBeVisible();
  await button(page, "Share").click();
  const [text, link] = [page.getByLabel("What to look for"), page.locator("#share-link")];
  for (const [typed, shown] of [
    ["Plain **words**", "Plain words"],
    ["## Setup\nfirst\n## Code: x\nthen", "SetupfirstCode: xthen"],
    ["## Hint\n\n## Setup\n```", "HintSetup"],
    ["<!-- open", "<!-- open"],
    ["Try\n```js\nopen(", "Tryopen("],
  ]) {
    await expect(link).not.toBeEmpty();
    const before = await link.textContent();
    await text.fill(typed);
    await expect(link).not.toHaveText(before);
    await other.goto(await link.textContent());
    await expect
      .poll(async () => (await other.locator("#brief .prose").allTextContents()).join().replaceAll("\n", ""))
      .toBe(shown);
    await expect(other.locator("#bot-name")).toHaveValue("My driver");
  }
  await page.reload();
  await button(page, "Share").click();
  await expect(text).toHaveValue("Try\n```js\nopen(");
});

test("a student's export can be looked at without mixing it with anybody's", async ({ page, site }) => {
  await page.goto(`${site}#/race/code`);
  await putCode(page, "// The teacher's");
  await dropFile(page, "ada.botyard-work", fixture("work-v1.botyard-work"));
  await answer(page, "Only look");
  await expect(passes(page)).toHaveText(["✓ Passed in 9.5 s"]);
  await dropFile(page, "bo.botyard-work", fixture("work-v2.botyard-work"));
  await answer(page, "Only look");
  await expect(passes(page)).toHaveText(["✓ Passed in 31.5 s"]);
  await page.reload();
  await expect(page.locator("#lessons-visit")).toContainText("bo.botyard-work");
  await page.keyboard.press("Escape");
  await expect(editor(page)).toHaveText("// Bo's driver.");
  await putCode(page, "// A remark");

  await button(page, "Lessons").click();
  await button(page, "Back to my work").click();
  await expect(passes(page)).toHaveCount(0);
  await expect(page.locator("#editor")).toContainText("// The teacher's");
  expect(Object.keys(JSON.parse(await downloadBy(page, "Export my work")).code)).toEqual(["own/race"]);

  await dropFile(page, "bo.botyard-work", fixture("work-v2.botyard-work"));
  await answer(page, "Merge");
  await answer(page, "Take the file's");
  await expect(page.locator("#lessons-message")).toContainText("Imported");
  const { records, ...given } = JSON.parse(fixture("work-v2.botyard-work"));
  expect(JSON.parse(await downloadBy(page, "Export my work"))).toEqual({
    ...given,
    records: expect.arrayContaining(records),
  });
});

test("a pick from the list runs the site's own demonstration, and no other code", async ({ page, context, site }) => {
  await page.goto(site);
  await button(page, "Lessons").click();
  const demonstration = page.locator('#lessons-list [href="#/lesson/p-against-pd"]');
  const [tab] = await Promise.all([
    context.waitForEvent("page"),
    demonstration.click({ modifiers: ["ControlOrMeta"] }),
  ]);
  await tab.close();
  await page.goto(site + linkTo(lessonOf({}, { Stranger: "console.log('ran');" })));
  await expect(button(page, "Run the code")).toBeVisible();
  await expect(page.locator("iframe")).toHaveCount(0);

  await button(page, "Lessons").click();
  await demonstration.click();
  await expect(page.locator("iframe")).toHaveCount(2);
  // Stored code may have come from somebody's export.
  await putCode(page, "// Changed");
  await page.goBack();
  await demonstration.click();
  await expect(editor(page)).toHaveText("// Changed");
  await expect(button(page, "Run the code")).toBeVisible();
  await expect(page.locator("iframe")).toHaveCount(0);
});
