import { readFileSync } from "node:fs";
import { button, downloadBy, expect, pixels, question, test } from "./fixtures.js";
import { ELLIPSE, facts, lapLength, MAGENTA_PIXEL, openEditor, stroke, visit } from "./drawing.js";
import { Driver, dropFile, dropFiles } from "./product.js";

const { centerline } = JSON.parse(readFileSync("tracks/oval.json", "utf8"));
/** The oval at a tenth of its size, as a German spreadsheet saves it. */
const MODEL = `Meine Strecke\r\nX;Y\r\n${centerline.map(([x, y]) => `${x / 10};${y / 10}\r\n`.replaceAll(".", ",")).join("")}`;

test("a dropped file is previewed, raced, and kept across a restart", async ({ page, bridge }, info) => {
  const keepIn = info.outputPath("data");
  const first = await bridge("race --speed 4", { keepIn });
  const importerLoads = [];
  page.context().on("request", (request) => request.url().includes("import_web") && importerLoads.push(request));
  await visit(page, first.page);
  expect(importerLoads).toEqual([]);

  await dropFile(page, "<b>Ring.csv", MODEL);
  await expect(page.locator("#import-notes")).toContainText("decimal commas");
  await expect(page.locator("#import-notes")).toContainText("Scaled by 10");
  await expect(page.locator("#import-notes")).toContainText("Scale or Length sets another size");
  await expect(facts(page)).toContainText("833 m long and 12 m wide, anticlockwise");
  await page.getByLabel("Reverse the direction").check();
  await page.getByLabel("Length (m)", { exact: true }).fill("600");
  await button(page, "Race it").click();
  await expect(page.locator("#track-name")).toHaveText("<b>Ring");
  await expect(page.locator("#race .feed")).toContainText("Rocket: lap 1 in");
  const driver = new Driver(first.drivers, {});
  await expect.poll(() => driver.welcome?.track.centerline.length).toBe(240);
  await page.goto("about:blank");
  await first.stop();

  await visit(page, (await bridge("race", { keepIn })).page);
  await button(page, "Track and setup").click();
  await page.locator("#tracks").getByText("<b>Ring").click();
  await button(page, "Edit or export").click();
  await expect(facts(page)).toContainText("600 m long and 12 m wide, clockwise");
  expect(JSON.parse(await downloadBy(page, "Export JSON")).centerline).toEqual(driver.welcome.track.centerline);
  expect(await downloadBy(page, "Export CSV")).toContain(`w_tr_left_m\n${driver.welcome.track.centerline[0]},6,6\n`);
  await button(page, "Remove").dblclick({ delay: 60 });
  await expect(page.locator("#workshop-message")).toContainText("Removed");
  await page.keyboard.press("Escape");
  await button(page, "Track and setup").click();
  await expect(page.locator("#tracks label")).toHaveCount(6);
});

test("a failed import names its cause and leaves the race alone, and a new track warns first", async ({
  page,
  bridge,
}) => {
  const venue = await bridge("race");
  const driver = new Driver(venue.drivers, { name: "Ada" });
  await visit(page, venue.page);
  await dropFile(page, "wide.txt", centerline.map(([x, y]) => `${x} ${y} 17\n`).join(""));
  await expect(page.locator("#workshop-failure")).toContainText("--columns x,y,width");
  await expect(page.getByLabel("Columns")).toBeVisible();
  await expect(button(page, "Race it")).toBeDisabled();
  await expect(page.locator("#track-name")).toHaveText("sweeper");

  await page.getByLabel("Columns").fill("x,y,width");
  await page.keyboard.press("Tab");
  await expect(facts(page)).toContainText("17 m wide");
  await button(page, "Race it").click();
  await expect(question(page)).toContainText("disconnect the connected program");
  expect(driver.socket.readyState).toBe(driver.socket.OPEN);
  await button(page, "Disconnect and switch").click();
  expect((await driver.closed).reason).toContain("the track changed");
});

test("files that belong together are dropped together or in turn, and a click chooses among loops", async ({
  page,
  bridge,
}) => {
  await visit(page, (await bridge("race")).page);
  const greys = Array.from({ length: 10_000 }, (_, n) =>
    Math.abs(Math.hypot((n % 100) - 50, Math.floor(n / 100) - 50) - 35) < 5 ? 254 : 0,
  );
  const picture = [
    "lab.pgm",
    Buffer.concat([Buffer.from("P5 100 100 255 "), Buffer.from(greys)]),
    "image/x-portable-graymap",
  ];
  const yaml = ["lab.yaml", "image: lab.pgm\nresolution: 0.1\n"];
  const [failure, notes] = [page.locator("#workshop-failure"), page.locator("#import-notes")];
  await dropFiles(page, [picture, yaml]);
  await expect(notes).toContainText("100 by 100 pixels");
  for (const [first, second, wanted] of [
    [yaml, picture, "needs its picture"],
    [picture, yaml, "its YAML file"],
  ]) {
    await dropFiles(page, [first]);
    await expect(failure).toContainText(wanted);
    await dropFiles(page, [second]);
    await expect(notes).toContainText("100 by 100 pixels");
  }

  const ring = (radius) =>
    Array.from({ length: 100 }, (_, n) => `${radius * Math.cos(n / 16)},${radius * Math.sin(n / 16)}\n`).join("");
  await dropFiles(page, [
    ["ring-left.csv", ring(96)],
    ["ring-right.csv", ring(104)],
  ]);
  await expect(facts(page)).toContainText("628 m long and 8 m wide");
  await dropFile(page, "both.csv", ring(90) + ring(110));
  await expect(page.locator("#import-warnings")).toContainText("twice round");

  const stroked = (width, d) => `<path fill="none" stroke="red" stroke-width="${width}" d="${d}Z"/>`;
  const shapes = stroked(9, `M${centerline.join("L")}`) + stroked(1, "M0 0L0 700L600 350");
  await dropFile(page, "map.svg", `<svg xmlns="http://www.w3.org/2000/svg">${shapes}</svg>`, "image/svg+xml");
  const loops = page.locator("#import-loops button");
  await expect(loops).toHaveText(["Path 1", "Path 2"]);
  await expect(loops.last()).toHaveAttribute("aria-pressed", "true");
  const bold = await facts(page).textContent();
  await loops.first().dblclick();
  await expect(loops.first()).toHaveAttribute("aria-pressed", "true");
  await expect(facts(page)).not.toHaveText(bold);
  await loops.last().click();
  await expect(facts(page)).toHaveText(bold);
  await dropFile(page, "ring.csv", ring(100));
  await expect(loops).toHaveCount(0);
});

test("a track is drawn, shared, and raced from its link in a clean profile", async ({ page, browser, bridge }) => {
  const venue = await bridge("race");
  await visit(page, venue.page);
  await openEditor(page);
  await stroke(page, ELLIPSE);
  await page.getByLabel("Name").fill("Zoë's loop");
  await page.getByLabel("Width", { exact: true }).fill("20");
  await button(page, "Reverse").click();
  await expect(facts(page)).toContainText("20 m wide, clockwise");
  await button(page, "Share link").click();
  const link = new URL(await page.locator("#workshop-link code").textContent());
  expect(link.href.length).toBeLessThan(250);
  const drawn = JSON.parse(await downloadBy(page, "Export JSON"));

  const [other, stranger] = [await bridge("race"), await browser.newPage()];
  await stranger.goto(other.page + link.hash);
  await expect(stranger.getByLabel("Name")).toHaveValue("Zoë's loop");
  await expect(stranger.locator("#tower")).toContainText("Rocket");
  await button(stranger, "Race it").click();
  await expect(stranger.locator("#track-name")).toHaveText("Zoë's loop");
  const driver = new Driver(other.drivers, {});
  await expect.poll(() => driver.welcome?.track.centerline).toEqual(drawn.centerline);

  await stranger.goto(other.page + link.hash.slice(0, -9));
  await expect(stranger.locator("#workshop-failure")).toContainText("cut short");
  await stranger.close();
});

test("problems show while a point is dragged, and the draft, its history and its picture survive a reload", async ({
  page,
  bridge,
}) => {
  await visit(page, (await bridge("race")).page);
  await openEditor(page);
  await stroke(page, ELLIPSE);
  const [length, marks] = [await lapLength(page), () => pixels(page.locator("#board"), [0xff, 0x6b, 0x4a])];
  expect(await marks()).toBe(0);
  const { x, y, width, height } = await page.locator("#board").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2 - 150);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2 + 138, { steps: 3 });
  await expect(page.locator("#workshop-problems")).toContainText("overlaps the road");
  await expect.poll(marks).toBeGreaterThan(50);
  await page.mouse.up();
  await dropFile(page, "plan.png", Buffer.from(MAGENTA_PIXEL, "base64"), "image/png");
  const picture = () => pixels(page.locator("#board"), [0xff, 0, 0xff]);
  await expect.poll(picture).toBeGreaterThan(50_000);

  await page.reload();
  await expect(page.locator("#workshop-problems")).toContainText("overlaps the road");
  await expect.poll(picture).toBeGreaterThan(50_000);
  await page.keyboard.press("Control+z");
  await button(page, "Undo").click();
  await expect.poll(picture).toBe(0);
  expect([await lapLength(page), await page.locator("#workshop-problems li").count()]).toEqual([length, 0]);
  await button(page, "Redo").click();
  expect(await lapLength(page)).toBeGreaterThan(length);
});

test("two tabs share one draft, so neither wipes out the other's drawing", async ({ page, context, bridge }) => {
  const [venue, other] = [await bridge("race"), await context.newPage()];
  for (const tab of [page, other]) {
    await visit(tab, venue.page);
    await openEditor(tab);
  }
  await stroke(other, ELLIPSE);
  await expect.poll(() => lapLength(page)).toBe(await lapLength(other));
  await button(page, "Start afresh").click();
  await expect.poll(() => lapLength(other)).toBe(0);
  await button(other, "Undo").click();
  await expect.poll(() => lapLength(page)).toBeGreaterThan(500);
});

test("a random circuit is the same in wasm, and without a bridge the browser keeps it", async ({ page, bridge }) => {
  await page.route("**/games.json", (route) => route.fulfill({ json: [] }));
  const venue = await bridge("race --headless --track random:7:hard");
  await visit(page, venue.page);
  await button(page, "New track").click();
  await button(page, "Random").click();
  await page.getByRole("textbox", { name: "Seed" }).fill("seven");
  await expect(page.locator("#workshop-failure")).toContainText("whole number");
  await page.getByRole("textbox", { name: "Seed" }).fill("7");
  await page.getByLabel("Difficulty").selectOption("hard");
  const driver = new Driver(venue.drivers, {});
  await expect
    .poll(() => driver.welcome?.track.centerline)
    .toEqual(JSON.parse(await downloadBy(page, "Export JSON")).centerline);
  await button(page, "Keep").click();
  await expect(page.locator("#workshop-message")).toContainText("Kept as");

  await visit(page, venue.page);
  await button(page, "Track and setup").click();
  await page.locator("#tracks").getByText("random:7:hard").click();
  await button(page, "Apply").click();
  await expect(page.locator("#track-name")).toHaveText("random:7:hard");
  expect(await (await fetch(`${venue.page}tracks`)).json()).toEqual([]);
});
