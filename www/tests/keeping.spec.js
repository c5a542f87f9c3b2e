// Kept tracks, drafts and their pictures: none is lost or replaced unless a person says so.
import { readFileSync, writeFileSync } from "node:fs";
import { ELLIPSE, facts, lapLength, MAGENTA_PIXEL, openEditor, stroke, visit } from "./drawing.js";
import { answer, button, downloadBy, editor, expect, fileBy, fixture, pixels, question, test } from "./fixtures.js";
import { dropFile } from "./product.js";

const BUILT_IN = 6;
const message = (page) => page.locator("#workshop-message");
const picture = (page) => pixels(page.locator("#board"), [0xff, 0, 0xff]);

async function rename(page, name) {
  await page.locator("#workshop-name").fill(name);
  await page.keyboard.press("Enter");
}

/** Closes the workshop, and leaves the list of tracks open. */
async function expectKept(page, names) {
  await page.keyboard.press("Escape");
  await button(page, "Track and setup").click();
  await expect(page.locator(`#tracks label:nth-child(n + ${BUILT_IN + 1}) strong`)).toHaveText(names);
}

async function inspect(page, name) {
  await page.locator("#tracks").getByText(name, { exact: true }).click();
  await button(page, "Edit or export").click();
}

for (const host of ["the bridge", "the browser"]) {
  test(`${host} keeps a track as one and the same through new names, exports and edits`, async ({
    page,
    site,
    bridge,
  }) => {
    await visit(page, host === "the bridge" ? (await bridge("race --paused")).page : site);
    await button(page, "New track").click();
    await button(page, "Random").click();
    for (const [typed, kept] of [
      ["Suzuka", "Suzuka"],
      ["SUZUKA", "SUZUKA 2"],
      ["suzuka 2", "suzuka 3"],
    ]) {
      await page.getByRole("textbox", { name: "Seed" }).fill(String(kept.length + kept.charCodeAt(0)));
      await rename(page, typed);
      await expect(message(page)).toContainText(`Kept as “${kept}”`);
    }
    await expectKept(page, ["Suzuka", "SUZUKA 2", "suzuka 3"]);
    await inspect(page, "SUZUKA 2");
    await rename(page, "Zoë's ring");
    await expect(message(page)).toContainText("Kept as “Zoë's ring”");
    const [table, file] = [await fileBy(page, "Export CSV"), JSON.parse(await downloadBy(page, "Export JSON"))];
    await dropFile(page, table.name, table.text);
    await expect(page.locator("#import-notes")).toContainText("exactly as given");
    expect(JSON.parse(await downloadBy(page, "Export JSON"))).toMatchObject({
      centerline: [...file.centerline.slice(file.startFinish), ...file.centerline.slice(0, file.startFinish)],
      halfWidth: file.halfWidth,
    });
    await button(page, "Keep").click();
    await expect(message(page)).toContainText("already, as “Zoë's ring”");

    await button(page, "Draw").click();
    await stroke(page, ELLIPSE);
    await dropFile(page, "plan.png", Buffer.from(MAGENTA_PIXEL, "base64"), "image/png");
    await expect.poll(() => picture(page)).toBeGreaterThan(50_000);
    await button(page, "Keep").click();
    await expect(message(page)).toContainText("Kept as “My track”");
    for (const [width, choice] of [
      ["10", "Cancel"],
      ["11", "Replace it"],
      ["12", "Keep both"],
    ]) {
      await page.getByLabel("Width", { exact: true }).fill(width);
      await button(page, "Keep").click();
      await expect(question(page)).toContainText("Lap records belong to one exact shape");
      await answer(page, choice);
      await expect(message(page)).toHaveText(choice === "Cancel" ? "" : /^Kept as/);
    }
    await button(page, "Start afresh").click();
    await expectKept(page, ["My track", "My track 2", "Suzuka", "suzuka 3", "Zoë's ring"]);
    await inspect(page, "My track");
    await button(page, "Edit").click();
    await expect(facts(page)).toContainText("11 m wide");
    await expect.poll(() => picture(page)).toBeGreaterThan(50_000);

    // The race has the road alone, and the page still knows the drawing.
    await button(page, "Race it").click();
    await expect(page.locator("#track-name")).toHaveText("My track");
    await button(page, "Track and setup").click();
    await inspect(page, "My track");
    await button(page, "Remove").click();
    await expect(message(page)).toContainText("Removed");
    await page.keyboard.press("Escape");
    await button(page, "Track and setup").click();
    await inspect(page, "My track");
    await button(page, "Keep").click();
    await expect(message(page)).toContainText("Kept as");
    await page.keyboard.press("Escape");
    await button(page, "Track and setup").click();
    await expect(page.locator("#tracks label:has(:checked)")).toContainText("My trackDrawn");
  });
}

test("a new name from another tab stands, and Escape takes back a name that was only typed", async ({
  page,
  context,
  site,
}) => {
  await visit(page, site);
  await openEditor(page);
  await stroke(page, ELLIPSE);
  await button(page, "Keep").dblclick();
  await expect(message(page)).toContainText("“My track”");
  await page.locator("#workshop-name").fill("Typed");
  await page.keyboard.press("Escape");
  await expect(page.locator("#workshop-name")).toHaveValue("My track");
  await expectKept(page, ["My track"]);
  await inspect(page, "My track");

  const other = await context.newPage();
  await visit(other, site);
  await button(other, "Track and setup").click();
  await inspect(other, "My track");
  await rename(other, "Monza");
  await expect(message(other)).toContainText("Kept as “Monza”");
  await button(page, "Keep").click();
  await expect(message(page)).toContainText("Monza");
  await button(page, "Edit").click();
  await expect(page.locator("#draw-hint")).toBeVisible();
  await expect(question(page)).toBeHidden();
  await expectKept(page, ["Monza"]);
});

test("a shared track that is being edited outlives a reload, and its link asks before it comes back", async ({
  page,
  site,
}) => {
  await visit(page, site);
  await openEditor(page);
  await stroke(page, ELLIPSE);
  await button(page, "Share link").click();
  const link = await page.locator("#workshop-link code").textContent();
  await page.goto(link);
  await button(page, "Edit").click();
  const length = page.getByLabel("Lap length");
  for (const typed of ["5", "2000"]) {
    await length.fill(typed);
    await length.press("Enter");
    await expect(message(page)).toHaveText(typed === "5" ? /“Lap length” must be a number of metres, from 100/ : "");
  }
  // In a text field, Ctrl+Z is that field's.
  await page.locator("#workshop-name").pressSequentially("x");
  await page.keyboard.press("Control+z");
  expect([await page.locator("#workshop-name").inputValue(), await lapLength(page)]).toEqual(["My track", 2000]);

  await page.reload();
  await expect(length).toHaveValue("2000");
  await page.goto(link);
  await button(page, "Edit").click();
  await answer(page, "Keep it");
  await expect(length).toBeVisible();
  await expect(length).not.toHaveValue("2000");
  await expectKept(page, ["My track"]);
  await expect(page.locator("#tracks label").last()).toContainText("2.0 km long");
});

test("all that the first release stored in the browser opens whole", async ({ page, site }) => {
  const work = JSON.parse(fixture("work-v1.botyard-work"));
  const replay = readFileSync("tests/fixtures/race-v1.botyard").toString("base64");
  await page.goto(`${site}icon.svg`);
  await page.evaluate(
    async ([work, picture, replay]) => {
      const blob = (base64) => new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
      const [file, label] = [blob(replay), { game: "race", place: "oval", players: "Ada" }];
      const stores = {
        tracks: { "my-track-0123456789abcdef": work.tracks[0] },
        drafts: { track: work.draft, picture: blob(picture) },
        replays: { "old.botyard": { name: "old.botyard", bytes: file.size, savedAt: 1e12, label, file } },
        records: { [JSON.stringify([work.records[0].board, "Ada"])]: work.records[0] },
        code: { ...work.code, "shared/0123456789abcdef": { version: 1, bots: [{ name: "Bo", code: "// Old." }] } },
      };
      const onupgradeneeded = ({ target }) => {
        for (const [name, values] of Object.entries(stores)) {
          const store = target.result.createObjectStore(name);
          for (const [key, value] of Object.entries(values)) store.put(value, key);
        }
      };
      const { target } = await new Promise((onsuccess) =>
        Object.assign(indexedDB.open("botyard", 3), { onupgradeneeded, onsuccess }),
      );
      target.result.close();
    },
    [work, MAGENTA_PIXEL, replay],
  );

  await visit(page, `${site}#/race/code`);
  await expect(editor(page)).toHaveText("// From the file.");
  await expect(page.locator("#records-rows")).toContainText("Ada");
  await button(page, "Lessons").click();
  await expect(page.locator("#lessons").getByText("✓ Passed in 9.5 s")).toBeVisible();
  expect(
    await downloadBy(page, "Code of Bo Open its link again to go on, or click here to download the code"),
  ).toContain("// Old.");
  await page.keyboard.press("Escape");

  await openEditor(page);
  await expect.poll(() => picture(page)).toBeGreaterThan(50_000);
  await rename(page, "Renamed");
  await button(page, "Keep").click();
  await expect(message(page)).toContainText("as “Renamed”");
  await expectKept(page, ["Renamed"]);
  await page.keyboard.press("Escape");

  await button(page, "Replays").click();
  await expect(page.locator("#replays-rows .who")).toHaveText("Racing: ovalAda");
  await button(page, "Open").click();
  await expect(page.locator("#race .banner")).toHaveText("Replay: old.botyard");
});

test("a file that is dragged in from a folder opens", async ({ page, context, site }, info) => {
  writeFileSync(info.outputPath("dragged.json"), fixture("track-v1.json"));
  await visit(page, site);
  const [tools, data] = [
    await context.newCDPSession(page),
    { items: [], files: [info.outputPath("dragged.json")], dragOperationsMask: 1 },
  ];
  const drag = (type) => tools.send("Input.dispatchDragEvent", { type, x: 700, y: 300, data });
  await drag("dragEnter");
  await drag("dragOver");
  await expect(page.locator("body")).toHaveClass("dropping");
  await drag("drop");
  await expect(facts(page)).toContainText("400 m long and 16 m wide");
  await expect(page.locator("body")).not.toHaveClass("dropping");
});

test("at the browser's limit for replays, saving stops with a word, and nothing is removed", async ({ page, site }) => {
  await visit(page, site);
  await button(page, "Replays").click();
  await expect(page.locator("#replays-rows")).toHaveText("No replay is saved yet.");
  await page.evaluate(async () => {
    const { target } = await new Promise((onsuccess) => Object.assign(indexedDB.open("botyard"), { onsuccess }));
    const heading = { name: "large", bytes: 200e6, savedAt: 1e12, label: null, finished: true };
    const store = target.result.transaction("replays", "readwrite").objectStore("replays");
    await new Promise((onsuccess) => Object.assign(store.put(heading, "large"), { onsuccess }));
  });
  await page.keyboard.press("Escape");
  await page.getByRole("combobox", { name: "Speed" }).selectOption("4");
  await button(page, "Drive").click();
  await expect(page.locator("#race .notice")).toContainText("reached their limit of 200 MB");
  await button(page, "Replays").click();
  await expect(page.locator("#replays-message")).toContainText("has stopped saving this race");
  await expect(page.locator("#replays-rows tr")).toHaveText([/large/]);
});
