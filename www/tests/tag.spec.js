import { readFileSync } from "node:fs";
import { button, expect, pixels, test } from "./fixtures.js";
import { Agent, callWasm, Driver } from "./product.js";

const ORANGE = [0xe6, 0x9f, 0x00];
const BLUE = [0x56, 0xb4, 0xe9];

test("the page shows a match between the two starters to its result", async ({ page, bridge, starter }) => {
  const venue = await bridge("tag --rounds 2 --round-ticks 3000 --start-money 100 --speed max --timeout 0");
  await page.goto(venue.page);
  await expect(page.locator("#room-name")).toContainText("Demonstration");
  const python = await starter("agent.py", venue.agents, "Ada");
  await expect(page.locator("#outcome")).toContainText("Ada is waiting");
  const node = await starter("agent.mjs", venue.agents, "Bo");

  await expect(page.locator("#tag-headline")).toHaveText("Match over", { timeout: 100_000 });
  const [ada, bo] = (await page.locator(".team h2 b").allTextContents()).map(Number);
  expect(ada + bo).toBe(4);
  const result =
    ada === bo
      ? "Ada and Bo draw, 2 to 2"
      : ada > bo
        ? `Ada beats Bo, ${ada} to ${bo}`
        : `Bo beats Ada, ${bo} to ${ada}`;
  await expect(page.locator("#outcome h2")).toHaveText(result);
  const [winner, loser] = bo > ada ? ["Bo", "Ada"] : ["Ada", "Bo"];
  await expect(page.locator("#outcome p")).toContainText(new RegExp(`Rounds won: ${winner} \\d, ${loser} \\d`));
  await expect(page.locator("#tag .feed")).toContainText("takes out robot");
  expect([await python.exited, await node.exited]).toEqual([0, 0]);
});

test("the golden matches have the same hashes in wasm", async ({ page, bridge }) => {
  await page.goto((await bridge("tag")).page);
  await expect(page.locator("#room-name")).toContainText("Demonstration");
  const summary = await callWasm(page, "tag", "goldenMatch");
  expect(summary).toEqual(JSON.parse(readFileSync("tests/fixtures/golden-match.json", "utf8")));
  const forZones = await callWasm(page, "tag", "goldenMatchForZones");
  expect(forZones).toEqual(JSON.parse(readFileSync("tests/fixtures/golden-match-zones.json", "utf8")));
});

test("zones and a house team are chosen in the page, for the matches that have not begun", async ({ page, bridge }) => {
  const venue = await bridge("tag --rounds 1 --speed 8 --timeout 0 --buy-timeout 0");
  await page.goto(venue.page);
  const agent = new Agent(venue.agents, "Ada");
  await expect(page.locator("#outcome")).toContainText("Ada is waiting");
  await expect(page.locator(".team .zones").first()).toBeHidden();
  await page.getByLabel("Objective").selectOption("zones");
  await page.getByLabel("House team").selectOption("veteran");
  await expect(page.locator(".team .zones").first()).toHaveText("Holds no zone0 / 3600");
  await button(page, "Or seat the veteran").click();
  await expect(page.locator(".team .zones").last()).toContainText(/Holds zone \d/);
  expect(agent.sensors.zones.map(({ id }) => id)).toEqual([1, 2, 3]);

  await page.getByLabel("Objective").selectOption("elimination");
  await page.reload();
  await expect(page.getByLabel("House team")).toHaveValue("veteran");
  await expect(page.getByLabel("Objective")).toHaveValue("elimination");
  await expect(page.locator("#tag .feed")).toContainText("Veteran wins round 1 on zones", { timeout: 60_000 });
});

test("a change of team asks first while a robot is steered, keeps the map, and is there beside the code", async ({
  page,
  bridge,
}) => {
  await page.goto((await bridge("tag")).page);
  await button(page, "Steer a robot").click();
  await expect(button(page, "Stop steering")).toBeVisible();
  await page.getByLabel("House team").selectOption("rookie");
  await button(page, "Cancel").click();
  await expect(page.getByLabel("House team")).toHaveValue("house");
  await button(page, "Stop steering").click();
  await expect(button(page, "Steer a robot")).toBeVisible();
  await button(page, "Code").click();
  await expect(button(page, "Run")).toBeVisible();
  await page.getByLabel("House team").selectOption("rookie");
  await expect(page.locator("#scoreboard")).toContainText("Rookie Blue");
  await expect(page.locator("#room-name")).toHaveText("Demonstration · urban");
});

test("the Shots tab says why a shot missed, and leads to its moment", async ({ page, bridge }) => {
  const venue = await bridge("tag --house --timeout 0 --buy-timeout 0");
  await page.goto(venue.page);
  await button(page, "Shots").click();
  const agent = new Agent(venue.agents, "Ada", { aimYaw: -1.5, shoot: true });
  agent.onTick = () => agent.sensors.tick < 100;
  await expect(page.locator("#shots p")).toHaveText("In the last minute: Blue hit with 0 of 10.");
  await expect(page.locator("#shots li").first()).toContainText("Tick 91. Missed: no foe was in that direction.");
  await page.locator("#shots li").last().getByText("short of its aim").click();
  await expect(page.locator("#shots li")).toHaveCount(5);
  await button(page, "Orange knows").click();
  await expect(page.locator("#shots p")).toHaveText("No shots in the last minute.");
});

test("the page switches between the games without stopping either", async ({ page, bridge }) => {
  const venue = await bridge("");
  const driver = new Driver(venue.drivers, { name: "Ada" });
  const [agent] = ["Bo", "Cy"].map((name) => new Agent(venue.agents, name));
  await page.goto(venue.page);
  for (const [game, shown] of [
    ["Laser tag", "Bo"],
    ["Racing", "Ada"],
  ]) {
    await page.getByRole("link", { name: game }).click();
    await expect(page.locator("aside:visible")).toContainText(shown);
    const ticks = () => [driver.state?.tick ?? 0, agent.sensors?.tick ?? 0];
    const before = ticks();
    await expect.poll(() => ticks().every((tick, index) => tick > before[index] + 30)).toBe(true);
  }
});

test("a team's view hides the enemy, and a robot's view is its grid as sent", async ({ page, bridge }) => {
  const venue = await bridge("tag --house --timeout 0");
  const agent = new Agent(venue.agents, "<b>Ada</b>", { driveForward: 0.5, turnRate: 0.4, deploy: { type: "fog" } });
  agent.onTick = () => agent.sensors.tick < 40;
  await page.goto(venue.page);
  await expect(page.locator("#tag-detail")).toHaveText("tick 40 waits for commands");
  await expect(page.locator("#tag .feed")).toContainText("<b>Ada</b>: ignored a deploy by robot 0: its type must be");

  const arena = page.locator("#arena");
  const teams = async () => [(await pixels(arena, BLUE)) > 0, (await pixels(arena, ORANGE)) > 0];
  for (const [view, shown] of [
    ["Blue knows", [true, false]],
    ["Orange knows", [false, true]],
    ["Everything", [true, true]],
  ]) {
    await button(page, view).click();
    await expect.poll(teams).toEqual(shown);
  }

  await button(page, "Orange knows").click();
  await expect(button(page, "Orange knows")).toHaveAttribute("aria-pressed", "true");
  await button(page, "One grid").click();
  await expect(page.locator("#room-name")).toHaveText("The grid of robot 5");
  await page.getByTitle("Show the grid of robot 2").click();
  await expect(page.locator("#room-name")).toHaveText("The grid of robot 2");
  await expect(page.locator("#legend")).toContainText("4 foe");
  const drawnGrid = () =>
    arena.evaluate((canvas) => {
      const swatches = [...document.querySelectorAll("#legend li")].map((entry) =>
        entry.style.getPropertyValue("--paint"),
      );
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const valueAt = (x, y) => {
        const at = 4 * (Math.round(y) * width + Math.round(x));
        return swatches.indexOf(
          `#${[...data.slice(at, at + 3)].map((part) => part.toString(16).padStart(2, "0")).join("")}`,
        );
      };
      // The first and the last cell are out of range, so they are the extremes of that colour.
      const unknown = [...Array(data.length / 4).keys()].filter((i) => data[4 * i] === 5 && data[4 * i + 3] === 255);
      const [first, last] = [unknown[0], unknown.at(-1)].map((i) => [i % width, Math.floor(i / width)]);
      const cell = (last[0] - first[0] + 2) / 41;
      // Lines, digits and the robot's ring blend with some of a cell's pixels.
      return Array.from({ length: 1681 }, (_, i) => {
        const [x, y] = [first[0] + (i % 41) * cell, first[1] + Math.floor(i / 41) * cell];
        const values = [0.15, 0.5, 0.8].flatMap((dy) => [0.15, 0.8].map((dx) => valueAt(x + dx * cell, y + dy * cell)));
        return values.find((value) => value >= 0);
      });
    });
  await expect.poll(drawnGrid).toEqual(agent.sensors.robots[2].grid);
});

test("the room list leads to any match, and the house can be seated from the page", async ({ page, bridge }) => {
  const venue = await bridge("tag");
  await page.goto(venue.page);
  const ada = new Agent(`${venue.agents}party/game-room?room=a&map=industrial`, "Ada");
  await expect(page.locator("#room-name")).toContainText("industrial");
  ["Bo", "Cy"].forEach((name) => new Agent(venue.agents, name));
  await page.locator("#rooms button", { hasText: "Cy" }).click();
  await expect(page.locator("#scoreboard")).toContainText("Cy");
  await expect(button(page, "Steer a robot")).toBeDisabled();
  await button(page, "Wire").click();
  const wires = page.getByRole("combobox", { name: "Bot" }).locator("option");
  await expect(wires).toHaveText([/^(Bo|Cy), Room \d$/, /^(Bo|Cy), Room \d$/]);

  await page.locator("#rooms button", { hasText: "Ada" }).click();
  await expect(wires).toHaveText(["Ada, Room “a”"]);
  await button(page, "Or seat the house team").click();
  await expect.poll(() => ada.sensors?.tick).toBeGreaterThan(5);
  ada.socket.close();
  await expect(page.locator("#outcome")).toContainText("Match aborted: agent disconnected (Ada)");
});

test("the keyboard and the mouse steer a house robot", async ({ page, bridge }) => {
  // One tick at a time, so that the laser's recharge cannot pass unseen.
  await page.goto((await bridge("tag --paused")).page);
  const stepTo = async (tick) => {
    await page.keyboard.press(".");
    await expect(page.locator("#tag .clock small")).toHaveText(`round 1, tick ${tick}`);
  };
  await expect(page.locator("#room-name")).toContainText("Demonstration");
  await stepTo(0);
  await page.getByTitle("Show the grid of robot 1").click();
  await button(page, "Steer a robot").click();
  await expect(button(page, "Blue knows")).toHaveAttribute("aria-pressed", "true");
  const robot = page.getByTitle("Show the grid of robot 1");
  const charge = () => robot.evaluate((row) => Number(row.style.getPropertyValue("--charge")));

  const box = await page.locator("#arena").boundingBox();
  expect(await charge()).toBe(1);
  await page.mouse.click(box.x + box.width / 2, box.y + box.height * 0.88);
  await stepTo(1);
  await expect.poll(charge).toBeLessThan(1);
  await expect(robot).toContainText("Smoke");
  await page.keyboard.press("KeyE");
  await stepTo(2);
  await expect(robot).not.toContainText("Smoke");

  // The walls in a robot's grid change when it reaches another cell.
  await robot.click();
  await expect(page.locator("#legend")).toContainText("4 foe");
  const walls = () => pixels(page.locator("#arena"), [0x84, 0x94, 0xaa]);
  await expect.poll(walls).toBeGreaterThan(0);
  const before = await walls();
  await page.keyboard.press("k");
  await page.keyboard.down("KeyS");
  await expect.poll(walls).not.toBe(before);
});
