import { button, downloadBy, expect, test } from "./fixtures.js";
import { ELLIPSE, facts, openEditor, stroke, visit } from "./drawing.js";
import { Driver } from "./product.js";

test("obstacles are placed in the editor, survive a reload, and reach a driver by a link", async ({ page, bridge }) => {
  const venue = await bridge("race");
  await visit(page, venue.page);
  await openEditor(page);
  await stroke(page, ELLIPSE);
  await button(page, "Cones").click();
  await button(page, "Scatter").click();
  await expect(facts(page)).toContainText(/The road has \d cones? and \d barriers?/);
  await page.locator("#scatter-count").fill("0");
  await button(page, "Scatter").click();
  await stroke(page, [ELLIPSE[10]]);
  await button(page, "Barriers").click();
  await stroke(page, [ELLIPSE[30]]);
  await page.getByLabel("Barrier length").fill("6");
  await stroke(page, [ELLIPSE[10]]);

  await page.reload();
  await expect(facts(page)).toContainText("The road has 1 cone and 1 barrier.");
  const drawn = JSON.parse(await downloadBy(page, "Export JSON"));
  expect(drawn.obstacles).toMatchObject([{ kind: "cone" }, { kind: "barrier", length: 6 }]);
  await button(page, "Share link").click();
  await page.goto(await page.locator("#workshop-link code").textContent());
  await expect(page.locator("#workshop")).toHaveAttribute("data-tab", "view");
  await button(page, "Race it").click();
  await expect(page.locator("#track-name")).toHaveText("My track");
  const driver = new Driver(venue.drivers, {});
  await expect.poll(() => driver.welcome?.track.obstacles).toMatchObject(drawn.obstacles);
});

test("the setup takes a start, ranges and rays that see cars, and names a mistake", async ({ page, bridge }) => {
  const venue = await bridge("race");
  await visit(page, venue.page);
  await button(page, "Track and setup").click();
  await page.getByText("Sensors: beacons and rays").click();
  await page.getByText("Each race: where it starts").click();
  await page.getByLabel("Rays see other cars").check();
  await page.getByLabel("Start distance").fill("Random");
  await page.getByLabel("Start speed").fill("5 to 70");
  await page.getByLabel("Range of latency").fill("2..3");
  await button(page, "Apply").click();
  await expect(page.locator("#setup-message")).toHaveText("“Start speed” must be from 0 to 60, not 70");
  await page.getByLabel("Start speed").fill("5..10");
  await button(page, "Apply").click();
  await expect(page.locator("#setup-message")).toContainText("fill in “Ray angles”");
  await page.getByLabel("Ray angles").fill("0");
  await button(page, "Apply").click();
  await expect(page.locator("#race .feed")).toContainText(/Drawn for this race: latency [23] ticks/);

  const driver = new Driver(venue.drivers, {});
  await expect
    .poll(() => driver.welcome)
    .toMatchObject({
      start: { distance: "random", speed: [5, 10] },
      ranges: { latency: [2, 3] },
      sensors: { raycast: { seesCars: true } },
    });
  await button(page, "Track and setup").click();
  await expect(page.getByLabel("Start speed")).toBeVisible();
  await expect(page.getByLabel("Start speed")).toHaveValue("5..10");
});
