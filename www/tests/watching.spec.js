// A game goes on until somebody ends it, what is on show stays, and each panel is about what is on show.
import { button, downloadBy, expect, fileBy, openFixture, test, tickOn } from "./fixtures.js";
import { ownAddress } from "./other-machine.js";
import { Agent, Driver } from "./product.js";

const banner = (page) => page.locator(".banner:visible");
const timeline = (page) => page.getByRole("slider", { name: "Timeline" });
const column = (csv, index) =>
  csv
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => Number(row.split(",")[index]));

test("the space bar, a step and a replay's Restart leave the live race running", async ({ page, bridge }) => {
  const venue = await bridge("race --track harbour --bots 0 --min-drivers 99 --lockstep --timeout 0 --speed 4");
  const driver = new Driver(venue.drivers, { name: "Ada" });
  const starts = () => driver.events.filter(({ state }) => state === "countdown").length;
  await page.goto(venue.page);
  await expect(page.locator("#tower")).toContainText("Ada");
  await button(page, "Start now").click();
  await expect(page.locator("#race-headline")).toHaveText("Lap 1 of 3");
  await page.keyboard.press("Space");
  await expect(banner(page)).toContainText("Paused");
  await button(page, "Present").click();
  await page.keyboard.press("Space");
  await expect(banner(page)).toBeHidden();
  await expect(page.locator("html")).toHaveClass("presenting");
  await page.keyboard.press("f");
  await button(page, "Laps").click();
  await page.getByLabel("Race the chosen car").check();
  await page.keyboard.press("Space");
  await expect(page.getByLabel("Race the chosen car")).not.toBeChecked();

  // The driver holds the game up, so that the steps reach the timeline's end.
  driver.socket.pause();
  await page.locator("#cars").click({ position: { x: 600, y: 5 } });
  await expect(page.locator("#race .feed")).toContainText("aiting for");
  for (const key of ",....") await page.keyboard.press(key);
  await expect(banner(page)).toHaveText("Looking back This does not pause the live game.");
  driver.socket.resume();

  await openFixture(page, "race");
  await timeline(page).fill("2500");
  await button(page, "Restart").click();
  await expect.poll(() => tickOn(page)).toBeLessThan(2000);
  await timeline(page).fill(await timeline(page).getAttribute("max"));
  await button(page, "Results").click();
  await expect(page.locator("#results")).toContainText("Bob");
  expect([starts(), driver.errors]).toEqual([1, []]);
});

test("Records, Laps and Events are those of the track on show", async ({ page, bridge }) => {
  await page.goto((await bridge("race --track oval --bots 1 --min-drivers 99 --speed 16")).page);
  await button(page, "Laps").click();
  const menu = page.getByRole("combobox", { name: "The ghost's lap" });
  await expect(menu).toContainText("lap 1 in");
  await menu.selectOption({ index: 4 });
  await expect(page.locator(".laps .ghost bdi")).toContainText("Tortoise");
  await page.getByRole("combobox", { name: "Speed" }).selectOption("1");
  await button(page, "Track and setup").click();
  await page.locator("#tracks").getByText("highlands").click();
  await button(page, "Apply").click();
  await expect(menu.locator("option")).toHaveCount(4);
  await expect(menu).toHaveValue("fastest");
  await expect(page.locator(".laps bdi")).toHaveText(["no lap yet", "no lap yet"]);
  await expect(page.locator("#race .feed")).not.toContainText("lap 1 in");

  await openFixture(page, "race");
  await button(page, "Records").click();
  await expect(page.locator("#records-title")).toHaveText("Lap records: oval");
  await expect(page.locator("#records-rows")).toContainText("Tortoise");
  expect((await fileBy(page, "Export CSV")).name).toBe("oval-records.csv");
});

test("a lesson does not end the race of a page without a bridge, and a reload keeps its track", async ({
  page,
  site,
}) => {
  await page.goto(site);
  await expect(page.locator("#tower")).toContainText("Rocket");
  await button(page, "Track and setup").click();
  await page.locator("#tracks").getByText("harbour").click();
  await button(page, "Apply").click();
  await button(page, "Drive").click();
  await expect(page.locator("#tower")).toContainText("Player");
  await page.goto(`${site}#/lesson/throttle`);
  await expect(page.locator("#goal")).toBeVisible();
  for (const leave of [() => page.goBack(), () => page.reload()]) {
    await leave();
    await expect(page.locator("#track-name")).toHaveText("harbour");
    await expect(button(page, "Stop driving")).toBeVisible();
  }
});

test("after a reload, telemetry still has the whole race, and Wire its findings", async ({ page, bridge }) => {
  const venue = await bridge(
    "race --bots 0 --min-drivers 1 --start-delay 0 --speed 8 --laps 99 --lockstep --timeout 0",
  );
  const driver = new Driver(venue.drivers, { name: "Ada Lovelace" });
  await page.goto(venue.page);
  await button(page, "Wire").click();
  await expect.poll(() => driver.state?.tick).toBeGreaterThan(10);
  driver.send({ type: "honk" });
  await expect.poll(() => driver.state.tick).toBeGreaterThan(600);
  await page.keyboard.press("k");
  await expect(banner(page)).toContainText("Paused");
  await page.reload();
  await expect(page.locator("#race .findings")).toContainText("a type other than");

  await button(page, "Replays").click();
  await expect(page.locator("#replays-rows")).toContainText("Recording");
  await expect(button(page, "Remove")).toBeDisabled();
  const { name, text } = await fileBy(page, "Export telemetry");
  const ticks = column(text, 0);
  expect([name, ticks[0] < 5, ticks.at(-1), ticks.length]).toEqual([
    "telemetry-ada-lovelace.csv",
    true,
    driver.state.tick,
    ticks.at(-1) - ticks[0] + 1,
  ]);
  await expect(page.locator("#replays-message")).toHaveText(`Exported ${ticks.length} ticks of Ada Lovelace.`);
});

test("a reload keeps the room and the steered robot, and an ended room has its replay", async ({ page, bridge }) => {
  const venue = await bridge("tag --headless --house --rounds 1 --round-ticks 300 --speed max --timeout 0");
  await new Agent(venue.agents, "Ada", { driveForward: 1 }).closed;
  const waiting = (name) => Object.assign(new Agent(venue.agents, name), { onTick: () => false });
  const bo = waiting("Bo");
  await expect.poll(() => bo.sensors).toBeDefined();
  await page.goto(venue.page);
  await expect(page.locator("#scoreboard")).toContainText("Bo");
  await button(page, "Steer a robot").click();
  await expect(button(page, "Stop steering")).toBeVisible();
  waiting("Cy");
  await expect(page.locator("#rooms")).toContainText("Cy");
  await page.reload();
  await expect(button(page, "Stop steering")).toBeVisible();
  await expect(page.locator("#scoreboard")).toContainText("Bo");

  await page.keyboard.press("]");
  await expect(page.locator("#tag .notice")).toHaveText("There is no later mark.");
  await page.locator("#rooms button", { hasText: "Ada" }).click();
  await expect(page.locator("#tag .notice")).toBeHidden({ timeout: 1 });
  await button(page, "Watch the replay").click();
  await expect(banner(page)).toContainText("Looking back");
  await button(page, "Replays").click();
  expect(column(await downloadBy(page, "Export telemetry"), 1).at(-1)).toBe(300);
});

test("an ignored command keeps its reason at its tick, and telemetry says what it lacks", async ({ page, bridge }) => {
  const venue = await bridge("tag --headless --house --timeout 0 --no-replays");
  await page.goto(venue.page);
  await expect(page.locator("#room-name")).toContainText("Demonstration");
  const command = {};
  const agent = new Agent(venue.agents, "Ada", command);
  agent.onTick = () => (agent.sensors.tick === 10 && (command.fire = true), agent.sensors.tick < 60);
  await expect(page.locator("#tag-detail")).toHaveText("tick 60 waits for commands");
  await page.getByRole("button", { name: /ignored the field "fire"/ }).click();
  await expect(page.locator("#tag .clock small")).toHaveText("round 1, tick 10");
  await expect(page.locator("#tag .past-feed li").first()).toContainText('ignored the field "fire"');
  await page.reload();
  await button(page, "Replays").click();
  await downloadBy(page, "Export telemetry");
  await expect(page.locator("#replays-message")).toContainText("The start is missing");
});

test("a watcher and a bot on another machine take part, and the watcher's downloads work", async ({
  page,
  bridge,
  otherMachine,
}) => {
  test.skip(!ownAddress, "This machine has no network address besides loopback.");
  const venue = await bridge(
    `tag --headless --house --rounds 1 --round-ticks 120 --timeout 0 --speed 2 --bind ${ownAddress}`,
  );
  await page.goto((await otherMachine(venue.page)).address);
  await expect(page.locator("#room-name")).toContainText("Demonstration");
  await expect(button(page, "Steer a robot")).toBeDisabled();
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  const { address } = await otherMachine(venue.agents);
  for (const name of ["Ada", "Bo"]) {
    await new Agent(address, name).closed;
    await expect(page.locator("#outcome h2")).toContainText(name);
  }
  await page.locator("#rooms button", { hasText: "Ada" }).click();
  await expect(page.locator("#outcome h2")).toContainText("Ada");
  await expect(button(page, "Watch the replay")).toBeVisible();

  await button(page, "Replays").click();
  await button(page, "Save this match").click();
  const names = [];
  for (const [opener, saver] of [
    [undefined, "Download"],
    ["Connect your agent", "Download"],
    ["Lessons", "Export my work"],
    ["Code", "Download"],
  ]) {
    if (opener) await button(page, opener).click();
    const { name, text } = await fileBy(page, saver);
    names.push(text.length > 50 && name.split(".").at(-1));
    await page.keyboard.press("Escape");
  }
  expect(names).toEqual(["botyard", "py", "botyard-work", "mjs"]);
});

test("the timeline and the picture have room on small screens, with the code open and presenting", async ({
  page,
  site,
}) => {
  for (const game of ["race", "tag"]) {
    await page.goto(`${site}#/${game}/code`);
    await expect(page.locator(`#${game} #studio`)).toBeVisible();
    for (const presenting of [false, true]) {
      await page.evaluate((on) => document.documentElement.classList.toggle("presenting", on), presenting);
      for (const [width, height] of [
        [1366, 768],
        [1280, 800],
        [1024, 640],
      ]) {
        await page.setViewportSize({ width, height });
        const [bar, stage] = await Promise.all(
          [".timeline", "> .stage"].map((it) => page.locator(`#${game} ${it}`).boundingBox()),
        );
        const where = `${game} at ${width}, presenting: ${presenting}`;
        expect.soft(bar.width, where).toBeGreaterThan(200);
        expect.soft(Math.min(stage.width, stage.height), where).toBeGreaterThan(0.42 * height);
        const overflow = await page.evaluate(() => [
          document.documentElement.scrollWidth - innerWidth,
          document.documentElement.scrollHeight - innerHeight,
        ]);
        expect.soft(overflow, where).toEqual([0, 0]);
      }
    }
  }
});

test("the controls wait until there is a game on show for them to act on", async ({ page, bridge }) => {
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(...given) {
        super(...given);
        this.addEventListener(
          "message",
          (event) => event.data instanceof Uint8Array && event.stopImmediatePropagation(),
        );
      }
    };
  });
  await page.goto((await bridge("")).page);
  for (const [game, link] of Object.entries({ race: "Racing", tag: "Laser tag" })) {
    await page.getByRole("link", { name: link }).click();
    await expect(page.locator(`#${game} .role`)).not.toBeEmpty();
    await expect(page.locator(`#${game} .control:enabled`)).toHaveCount(0);
  }
});
