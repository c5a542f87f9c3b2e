import AxeBuilder from "@axe-core/playwright";
import {
  answer,
  button,
  downloadBy,
  editor,
  expect,
  fixture,
  lessonOf,
  linkTo,
  openFixture,
  putCode,
  test,
} from "./fixtures.js";
import { dropFile } from "./product.js";

test("a new user finishes the first lesson by keyboard alone, and a reload keeps it", async ({ page, site }) => {
  await page.goto(site);
  await expect(page.locator("#tower")).toContainText("Rocket");

  const tabTo = async (target) => {
    await target.waitFor();
    for (let tabs = 0; tabs < 30 && !(await target.evaluate((it) => it.matches(":focus"))); tabs++)
      await page.keyboard.press("Tab");
    await expect(target).toBeFocused();
  };
  for (const target of [button(page, "Lessons"), page.getByRole("link", { name: "Throttle and braking" })]) {
    await tabTo(target);
    await page.keyboard.press("Enter");
  }
  await expect(page.locator("#goal")).toContainText("Stop between 150 and 170 m");
  await tabTo(editor(page));
  for (let line = 1; line < 7; line++) await page.keyboard.press("ArrowDown");
  await page.keyboard.type("if (distance > 105) return { throttle: 0, brake: 1 };");
  await page.keyboard.press("Control+Enter");
  await expect(page.locator("#goal")).toContainText("Passed in");
  await page.keyboard.press("Escape");
  await tabTo(page.getByRole("link", { name: "Next lesson" }));

  await page.reload();
  await expect(editor(page)).toContainText("if (distance > 105) return { throttle: 0, brake: 1 };");
  await expect(page.locator("#goal")).toContainText("your best");

  await button(page, "Reset").click();
  await answer(page, "Cancel");
  await editor(page).press("Control+z");
  await expect(editor(page)).toContainText("if (distance > 105)");
});

test("a link restores the track, the cars, the sensors, the camera and the code", async ({ page, browser, site }) => {
  await page.goto(`${site}#/race/code`);
  await putCode(page, "// ``` é\nfunction onWelcome({ sensors }) { console.log(sensors.raycast.anglesDeg); }");
  await page.getByLabel("Name", { exact: true }).first().fill("<b>Ada</b>");
  await button(page, "Track and setup").click();
  await page.locator("#tracks").getByText("harbour").click();
  await page.getByLabel("House cars").fill("1");
  await page.getByText("Sensors: beacons").click();
  await page.getByLabel("Ray angles").fill("-20, 20");
  await button(page, "Apply").click();
  await button(page, "Chase").click();
  await expect(page.locator("#track-name")).toHaveText("harbour");
  await expect(button(page, "Chase")).toHaveAttribute("aria-pressed", "true");
  await button(page, "Share").click();
  await expect(page.locator("#share-link")).toContainText("#/shared/1-");

  const other = await browser.newPage();
  await other.goto(await page.locator("#share-link").textContent());
  await expect(other.locator("#tower bdi")).toHaveText(["Tortoise", "<b>Ada</b>"]);
  await expect(other.locator("#track-name")).toHaveText("harbour");
  await expect(button(other, "Chase")).toHaveAttribute("aria-pressed", "true");
  await expect(editor(other)).toContainText("// ``` é");
  await expect(other.locator("iframe")).toHaveCount(0);
  await button(other, "Run the code").click();
  await expect(other.locator("#output")).toContainText("[-20,20]");
  await other.close();
});

test("a lesson file opens however it was saved, and a wrong one says why", async ({ page, site }) => {
  await page.goto(site + fixture("lesson-link-v1.txt").trim());
  await expect(page.locator("#goal")).toContainText("Finish 2 laps");
  const saved = `\ufeffNotes\n\n${fixture("lesson-v1.md").replace("Two laps", "As saved").replace("## Setup", "## SETUP:").replace('"laps"', '"Laps"')}`;
  await dropFile(page, "Mine.MD", saved.replaceAll("\n", "\r\n"));
  await expect(page.locator("#brief h2")).toHaveText("As saved");
  await expect(page.locator("#goal")).toContainText("Finish 2 laps");
  await expect(page.locator("#brief")).toContainText("<img src=x onerror=alert(1)>");
  await dropFile(page, "wide.md.txt", Buffer.from(saved.replace("As saved", "Wide"), "utf16le"));
  await expect(page.locator("#brief h2")).toHaveText("Wide");

  const list = "- **[Ü](%C3%BCb.md)**: one\n- bare.md – two\n* [50%](./50%.md)";
  await page.route("**/lessons/index.md", (route) => route.fulfill({ body: list }));
  await button(page, "Lessons").click();
  await expect(page.locator("#lessons-list a")).toHaveText(["Üone", "baretwo", "50%"]);
  await expect(page.locator("#lessons-list a").first()).toHaveAttribute("href", "#/lesson/%C3%BCb");

  for (const [hash, cause] of [
    [fixture("lesson-link-v1.txt").slice(0, 200), "it is damaged or cut short"],
    ["#/shared/2-abc", "from a newer Botyard"],
    [linkTo("x".repeat(3e6)), "larger than 1 MB"],
    [linkTo("# No setup"), "needs one section headed"],
    ["#/lesson/nothing", "has no lessons/nothing.md"],
  ]) {
    await page.goto(site + hash);
    await expect(page.locator("#lessons-message")).toContainText(cause);
  }
  await page.goto(site + linkTo(lessonOf({ goal: { lapz: 1 } }, { Ada: "" })));
  await expect(page.locator("#fault")).toContainText("goal.lapz: unknown field");
});

test("records and work outlive a reload, and travel in one file", async ({ page, site }) => {
  await page.goto(`${site}#/race/code`);
  await putCode(page, "// mine");
  await page.getByRole("combobox", { name: "Speed" }).selectOption("16");
  await button(page, "Records").click();
  await expect(page.locator("#records-rows tr")).toHaveCount(3);
  await page.reload();
  await button(page, "Records").click();
  await expect(page.locator("#records-rows tr")).toHaveCount(3, { timeout: 15_000 });

  const work = fixture("work-v1.botyard-work");
  await dropFile(page, "cut.botyard-work", work.slice(0, 300));
  await expect(page.locator("#lessons-message")).toContainText("it is damaged");
  await dropFile(page, "old.botyard-work", work);
  await answer(page, "Merge");
  await answer(page, "Keep this browser's");
  await expect(page.locator("#lessons-message")).toContainText("Kept this browser's own for your driver");
  await expect(page.locator("#records-rows")).toContainText("Ada");
  await expect(page.locator("#lessons").getByText("✓ Passed in 9.5 s")).toBeVisible();

  const [given, exported] = [JSON.parse(work), JSON.parse(await downloadBy(page, "Export my work"))];
  expect([exported.tracks, exported.pictures].map(Object.values)).toEqual([given.tracks, [given.picture]]);
  expect(JSON.stringify(exported.draft)).toContain(Object.keys(exported.pictures)[0]);
  expect(exported.code).toEqual({
    ...given.code,
    "own/race": { version: 1, bots: [{ name: "My driver", code: "// mine", origin: 0 }] },
  });
  expect(exported.records).toEqual(expect.arrayContaining(given.records));
});

test("without a bridge, the site imports tracks, opens replays and plays laser tag", async ({ page, site }) => {
  await page.goto(site);
  await openFixture(page, "race");
  const ring = Array.from({ length: 90 }, (_, n) => [Math.cos, Math.sin].map((of) => 150 * of(n * 0.0698)).join());
  await dropFile(page, "ring.csv", ring.join("\n"));
  await button(page, "Race it").click();
  await expect(page.locator("#track-name")).toHaveText("ring");
  await page.goto(`${site}#/tag/code`);
  await button(page, "Run").click();
  await expect(page.locator(".team bdi")).toHaveText(["My team", "House"]);
  await expect(page.locator("#tag .clock b")).toHaveText("0:02");
  await expect(page.locator("#fault")).toBeHidden();
});

test("axe finds nothing serious, in either theme, and a phone has room for it all", async ({ page, site }) => {
  test.slow();
  const check = async (state) => {
    const { violations } = await new AxeBuilder({ page })
      .options({ resultTypes: ["violations"] })
      .setLegacyMode()
      .analyze();
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    expect
      .soft(
        serious.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`)),
        state,
      )
      .toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), state).toBe(true);
  };
  await page.goto(site);
  await expect(page.locator("#tower")).toContainText("Rocket");
  await page.keyboard.press("k");
  await check("racing");
  for (const name of ["Track and setup", "New track", "Records", "Replays", "Share", "Lessons"]) {
    await button(page, name).click();
    await page.locator("dialog[open]").waitFor();
    await check(name);
    await page.keyboard.press("Escape");
  }
  await page.goto(`${site}#/lesson/pd`);
  await expect(page.locator("#goal")).toContainText("Finish a lap");
  await check("a lesson");
  await button(page, "Present").click();
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await button(page, "Code").click();
  await check("presenting a lesson");
  await page.goto(`${site}#/tag`);
  await expect(page.locator("#room-name")).toContainText("Demonstration");
  await expect(button(page, "Action")).toHaveAttribute("aria-pressed", "true");
  await check("presenting laser tag");
  await page.keyboard.press("f");
  await expect.poll(() => page.evaluate(() => document.fullscreenElement)).toBe(null);
  await page.setViewportSize({ width: 375, height: 740 });
  for (const place of ["tag", "lesson/smoke", "lesson/look-ahead"]) {
    await page.goto(`${site}#/${place}`);
    if (place !== "tag") await expect(page.locator("#brief h2")).toContainText(place.slice(7));
    await check(`${place} on a phone`);
  }
});
