import { readFileSync } from "node:fs";
import { answer, button, expect, fixture, pixels, question, test } from "./fixtures.js";
import { callWasm, Driver } from "./product.js";

const ASPHALT = [0x38, 0x3c, 0x44];
const RAY = [0x7d, 0xf9, 0xff];

test("the Python starter races to the finish, and the page shows its result", async ({ page, bridge, starter }) => {
  const venue = await bridge(
    "race --track oval --laps 1 --bots 2 --min-drivers 3 --start-delay 0 --lockstep --speed 4 --timeout 0",
  );
  const python = await starter("driver.py", venue.drivers, "Ada");
  await page.goto(venue.page);
  await expect(page.locator("#tower tr", { hasText: "Ada" })).toBeVisible();

  const result = page.locator("#results tr", { hasText: "Ada" });
  await expect(result).toBeVisible({ timeout: 90_000 });
  const [, , laps, time, best, penalties] = await result.locator("td").allTextContents();
  expect([laps, penalties]).toEqual(["1", "–"]);
  expect(Number(best)).toBeGreaterThan(833 / 60);
  expect(Number(time)).toBeGreaterThan(Number(best));
  await expect(page.locator("#race .feed")).toContainText(`Ada: lap 1 in ${best}`);

  await button(page, "Close the results").click();
  await expect(result).toBeHidden();
  await button(page, "Results").click();
  await expect(result).toBeVisible();

  await button(page, "Records").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export CSV").click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain(`,Ada,${best}\n`);

  await venue.stop();
  expect(await python.exited).toBe(0);
});

test("the golden races have the same hashes in wasm", async ({ page, bridge }) => {
  await page.goto((await bridge("race")).page);
  await expect(page.locator("#tower")).toContainText("Rocket");
  expect(await callWasm(page, "race", "goldenRace")).toEqual(JSON.parse(fixture("golden-race.json")));
  expect(await callWasm(page, "race", "goldenRaceWithGrip")).toEqual(JSON.parse(fixture("golden-race-grip.json")));
});

test("a new track warns first, and then closes drivers with the reason", async ({ page, bridge }) => {
  const venue = await bridge("race");
  const driver = new Driver(venue.drivers, { name: "Ada" });
  await page.goto(venue.page);
  await expect(page.locator("#tower")).toContainText("Ada");

  await button(page, "Track and setup").click();
  await page.getByLabel("Laps").fill("7");
  await page.getByLabel("House cars").fill("1");
  await page.getByLabel("Mode").selectOption("sprint");
  await expect(page.locator("#race-headline")).toHaveText("Lap 1 of 3");
  await button(page, "Apply").dblclick({ delay: 60 });
  await expect(question(page)).toContainText("This ends the race that is running.");
  await answer(page, "Cancel");
  await button(page, "Apply").click();
  expect(driver.state.session).toBe("racing");
  await answer(page, "End the race and apply");
  await expect(page.locator("#race-detail")).toContainText("7-lap sprint");
  await expect(page.locator("#tower-rows tr")).toHaveCount(2);

  await button(page, "Track and setup").click();
  await page.getByText("harbour").click();
  await button(page, "Apply").click();
  await expect(question(page)).toContainText("disconnect the connected program");
  expect(driver.socket.readyState).toBe(driver.socket.OPEN);
  await button(page, "Disconnect and apply").click();
  expect(await driver.closed).toEqual({ code: 1000, reason: expect.stringContaining("the track changed") });
  await expect(page.locator("#track-name")).toHaveText("harbour");
});

test("sensors set on the page reach drivers and are drawn, and a bad one is named", async ({ page, bridge }) => {
  const venue = await bridge("race --min-drivers 99");
  await page.goto(venue.page);
  await expect(page.locator("#tower")).toContainText("Rocket");
  expect(await pixels(page.locator("#cars"), RAY)).toBe(0);
  await button(page, "Track and setup").click();
  await page.getByText("Sensors: beacons").click();
  await page.getByLabel("Ray angles").fill("-90 90");
  await page.getByLabel("Beacon rate").fill("70");
  await button(page, "Apply").click();
  await expect(page.getByRole("alert")).toContainText("“Beacon rate” must be from 0.1 to 50");
  await page.getByLabel("Beacon rate").fill("5");
  await button(page, "Apply").click();

  await expect(page.locator("#senses")).toContainText("hears 2 of 2 cars at 5 Hz");
  await expect.poll(() => pixels(page.locator("#cars"), RAY)).toBeGreaterThan(0);
  const driver = new Driver(venue.drivers, {});
  await expect.poll(() => driver.state?.you.rays.length).toBe(2);
});

test("the cameras zoom, follow and come back, and the picture is sharp", async ({ browser, bridge }) => {
  const page = await browser.newPage({ deviceScaleFactor: 2, viewport: { width: 1100, height: 600 } });
  await page.goto((await bridge("race --bots 1")).page);
  const asphalt = () => pixels(page.locator("#ground"), ASPHALT);
  await expect(page.locator("#tower")).toContainText("Tortoise");
  await expect.poll(asphalt).toBeGreaterThan(10_000);
  const whole = await asphalt();
  expect(await page.locator("#ground").evaluate((canvas) => canvas.width / canvas.clientWidth)).toBe(2);

  await page.locator("#cars").hover();
  await page.mouse.wheel(0, 1200);
  await expect(button(page, "Free")).toHaveAttribute("aria-pressed", "true");
  await expect.poll(asphalt).toBeLessThan(whole / 2);
  await button(page, "Follow").click();
  await expect(page.locator("#minimap")).toBeVisible();
  await expect.poll(asphalt).toBeGreaterThan(whole * 1.3);
  await button(page, "Whole track").click();
  await expect.poll(asphalt).toBe(whole);
  await page.close();
});

test("names and remarks stay text", async ({ page, bridge }) => {
  const venue = await bridge("race --bots 0");
  const name = "<img src=x onerror=alert(1)>";
  const driver = new Driver(venue.drivers, { name });
  driver.onState = ({ tick }) => tick % 25 === 0 && driver.send({ type: "say", text: `${name} 😀\n${"é".repeat(40)}` });
  await page.goto(venue.page);
  await expect(page.locator("#tower bdi")).toHaveText(name);
  await expect(page.locator("#race .feed")).toContainText(`${name} joined`);
  await expect.poll(() => pixels(page.locator("#cars"), [0xff, 0xf6, 0xd6])).toBeGreaterThan(1000);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("the connect panel gives the live address, also inside each starter", async ({ page, bridge }) => {
  const venue = await bridge("race");
  await page.goto(venue.page);
  await expect(page.locator("#tower")).toContainText("Rocket");
  await button(page, "Connect your driver").click();
  await expect(page.locator("#connect-address")).toHaveText(venue.drivers);
  await expect(page.locator("#starter-code")).toContainText(`default="${venue.drivers}"`);
  await button(page, "Node").click();
  await expect(page.locator("#starter-code")).toContainText(`default: "${venue.drivers}"`);
});
