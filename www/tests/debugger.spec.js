import { readFileSync } from "node:fs";
import { answer, button, expect, fileBy, openFixture, pixels, test, tickOn, verify } from "./fixtures.js";
import { Agent, Driver, dropFile } from "./product.js";

const banner = (page, game = "race") => page.locator(`#${game} .banner`);
const timeline = (page) => page.getByRole("slider", { name: "Timeline" });
const moment = (page, game = "race") => page.locator(`#${game} .clock small`);
const speed = async (page) => parseFloat(await page.locator("#race .strip figcaption b").first().textContent());

test("a race starts paused, steps, and goes on at no cost to its driver", async ({ page, bridge }) => {
  const venue = await bridge("race --paused --lockstep --timeout 1500 --start-delay 0");
  await page.goto(venue.page);
  await expect(banner(page)).toContainText("Paused");
  const [driver, latencies] = [new Driver(venue.drivers, { name: "Ada" }), new Set()];
  driver.onState = ({ tick, you }) => tick > 1 && latencies.add(you.latency);
  await expect(page.locator("#tower")).toContainText("Ada");
  for (const tick of [1, 2, 3]) {
    await page.keyboard.press(".");
    await expect(moment(page)).toHaveText(`tick ${tick}`);
  }
  await page.waitForTimeout(1600);
  expect(driver.state.tick).toBe(3);
  for (const choice of ["2", "4"]) {
    await page.keyboard.press("+");
    await expect(page.getByRole("combobox", { name: "Speed" })).toHaveValue(choice);
  }
  // A take-over that is called off leaves the controls with the live game.
  await button(page, "Take over").click();
  await page.keyboard.press("Escape");
  await expect(page.locator("#race")).toHaveAttribute("data-mode", "live");
  await page.keyboard.press("k");
  await expect.poll(() => driver.state.session).toBe("racing");
  expect([[...latencies], driver.errors]).toEqual([[1], []]);
});

test("scrubbing and taking over leave the live race alone", async ({ page, bridge }) => {
  const venue = await bridge("race --track oval --bots 1 --start-delay 0 --speed 2 --laps 9 --lockstep --timeout 0");
  const [driver, speeds] = [new Driver(venue.drivers, { name: "Ada" }), new Map()];
  driver.onState = ({ tick, you }) => speeds.set(tick, you.speed);
  await page.goto(venue.page);
  await expect.poll(() => tickOn(page)).toBeGreaterThan(400);

  await page.keyboard.press(",");
  const past = [...speeds.keys()].find((tick) => tick >= 250);
  await timeline(page).fill(String(past));
  await expect(banner(page)).toContainText("Looking back");
  await expect(moment(page)).toHaveText(`tick ${past}`);
  await expect.poll(() => speed(page)).toBe(Number(speeds.get(past).toFixed(1)));

  await button(page, "Take over").click();
  await button(page, "Drive it").click();
  await expect(banner(page)).toContainText("It starts when you do");
  await page.keyboard.down("ArrowDown");
  await expect.poll(() => speed(page)).toBe(0);
  await page.keyboard.up("ArrowDown");
  await button(page, "Replays").click();
  const telemetry = await fileBy(page, "Export telemetry");
  const rows = telemetry.text
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split(",").map(Number));
  expect(rows.every(([tick], index) => tick === rows[0][0] + index)).toBe(true);
  expect([telemetry.name, rows.find(([tick]) => tick === past)[9], rows.at(-1)[9] < 0.1]).toEqual([
    "telemetry-ada-branch.csv",
    expect.closeTo(speeds.get(past), 2),
    true,
  ]);
  await page.keyboard.press("Escape");
  await button(page, "Restart").click();
  await expect(banner(page)).toContainText("It starts when you do");
  await button(page, "Take over").click();
  await button(page, "Hand it to the house").click();
  await expect.poll(() => speed(page)).toBeGreaterThan(25);

  await page.keyboard.press("End");
  await expect(banner(page)).toBeHidden();
  expect(await tickOn(page)).toBeGreaterThan(600);
  const since = [...speeds].filter(([tick]) => tick > 400).map(([, speed]) => speed);
  expect(driver.events.filter(({ state }) => state === "countdown")).toHaveLength(1);
  expect([Math.min(...since) > 19, Math.max(...since) < 21, driver.errors]).toEqual([true, true, []]);
});

test("a dropped replay explains its penalties, has a ghost, and exports telemetry", async ({ page, bridge }) => {
  await page.goto((await bridge("tag")).page);
  await openFixture(page, "race");
  await timeline(page).fill("2500");
  await page.getByRole("button", { name: "Bob: 5 s penalty" }).click();
  await expect(page.locator("#incident")).toContainText("closed at 15.0 m/s. Bob is at fault and gets 5 s.");
  await page.keyboard.press("]");
  await expect(page.locator("#incident-title")).toHaveText("Bob hit the wall");

  await timeline(page).fill("2500");
  await expect(page.locator("#incident")).toBeHidden();
  await page.locator("#tower").getByText("Ada").click();
  await button(page, "Laps").click();
  await page.getByLabel("Race the chosen car against the ghost").check();
  await expect(page.locator("#ghost")).toHaveText(/^Ghost: Rocket, 17\.86 \+\d\.\d\d s$/);
  await expect(page.locator(".laps .rival bdi")).toHaveText("Ada, 28.38");
  await expect.poll(() => pixels(page.locator(".laps canvas").first(), [0x3d, 0xdc, 0x97])).toBeGreaterThan(0);

  await button(page, "Replays").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export telemetry").click()]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/\n2500,50,racing,1,/);

  const damaged = readFileSync("tests/fixtures/race-v1.botyard");
  damaged[50_000] ^= 1;
  await dropFile(page, "damaged.botyard", damaged);
  await expect(page.locator("#replays-message")).toContainText("damaged.botyard does not open: it is damaged");
  await expect(banner(page)).toContainText("race-v1.botyard");
  await dropFile(page, "cut.botyard", damaged.subarray(0, 49_000));
  await expect(banner(page)).toContainText("cut short");
});

test("a bot's drawing and its mistakes show, and the lab delays it", async ({ page, bridge }) => {
  const venue = await bridge("race --bots 0 --min-drivers 99");
  const driver = new Driver(venue.drivers, { name: "Ada" }, 50);
  await page.goto(venue.page);
  await expect(page.locator("#tower")).toContainText("Ada");
  const ring = { kind: "circle", at: driver.state.you.pos, radius: 30, color: "#ff00ff" };
  driver.send({ type: "draw", shapes: [ring], plots: { "<i>grip</i>": 0.25 } });
  await expect.poll(() => pixels(page.locator("#cars"), [255, 0, 255])).toBeGreaterThan(0);
  await button(page, "Drawings").click();
  await expect(page.locator("#race .tab:visible figcaption")).toHaveText("<i>grip</i>0.25");
  await button(page, "None").click();
  await expect.poll(() => pixels(page.locator("#cars"), [255, 0, 255])).toBe(0);

  await button(page, "Wire").click();
  await expect(page.locator("#race .findings")).toContainText(/Clamped: throttle was [\d.]+, and its range is 0 to 1/);
  await expect(page.locator("#race .messages")).toContainText('"type":"state"');
  await expect(page.locator("#race .messages")).not.toContainText(driver.welcome.token);

  await button(page, "Latency lab").click();
  await page.getByLabel("Delay").fill("200");
  await expect.poll(() => driver.state.you.latency).toBe(11);
});

test("a match is rewound, taken over, saved in wasm and verified natively", async ({ page, bridge }) => {
  const venue = await bridge("tag --house --rounds 1 --round-ticks 600 --speed 4 --timeout 0");
  await page.goto(venue.page);
  await expect(page.locator("#room-name")).toContainText("Demonstration");
  await new Agent(venue.agents, "Ada", { driveForward: 1, turnRate: 0.1 }).closed;
  await expect(page.locator("#tag-headline")).toHaveText("Match over");
  await page.keyboard.press(",");
  await timeline(page).fill("100");
  await expect(moment(page, "tag")).toHaveText("round 1, tick 100");
  await button(page, "Take over").click();
  await button(page, "Steer it").click();
  await expect(page.locator("#steering")).toBeVisible();
  await page.keyboard.press("w");
  await expect(page.locator("#tag .clock b")).toHaveText("+0:01");
  await expect(page.locator("#room-name")).toHaveText("Room 2 · urban");

  await button(page, "Replays").click();
  await expect(page.locator("#replays-rows tr")).toHaveText(/Laser tag: urbanAda, House/);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  expect(verify(await download.path())).toBe("Verified: all 600 ticks match. Ada, House on urban.\n");
  await button(page, "Remove").click();
  await answer(page, "Remove for good");
  await expect(page.locator("#replays-rows")).toHaveText("No replay is saved yet.");

  await openFixture(page, "tag");
  await page.keyboard.press("]");
  await expect(page.locator("#tag .past-feed li").first()).toContainText("takes out robot");
});

test("without a bridge, the browser keeps a driven race, and a demonstration on request", async ({ page, bridge }) => {
  await page.goto(`${(await bridge("tag")).page}#/race`);
  await page.route("**/replays", (route) => route.fulfill({ status: 404 }));
  await page.getByRole("combobox", { name: "Speed" }).selectOption("4");
  await expect(page.locator("#race-headline")).toHaveText("Lap 1 of 3");
  await button(page, "Replays").click();
  await expect(page.locator("#replays-rows")).toHaveText("No replay is saved yet.");
  // Two that are saved in the same moment are both kept.
  await button(page, "Save this race").evaluate((save) => [save.click(), save.click()]);
  await expect(page.locator("#replays-rows tr")).toHaveCount(2);
  await page.keyboard.press("Escape");

  await button(page, "Drive").click();
  await expect(page.locator("#tower")).toContainText("Player");
  const start = await tickOn(page);
  await expect.poll(() => tickOn(page)).toBeGreaterThan(start + 750);
  await button(page, "Replays").click();
  await expect(page.locator("#replays-rows tr")).toHaveText([
    /Recording.*Player, Tortoise/,
    /Unfinished/,
    /Unfinished/,
  ]);
  await expect(button(page, "Remove").first()).toBeDisabled();
  await page.reload();
  await expect(page.locator("#tower")).toContainText("Player");
  await button(page, "Replays").click();
  await button(page.locator("#replays-rows tr", { hasText: /Unfinished.*Player/ }), "Open").click();
  await expect(banner(page)).toContainText("cut short");
  expect(Number(await timeline(page).getAttribute("max"))).toBeGreaterThan(start + 650);
});
