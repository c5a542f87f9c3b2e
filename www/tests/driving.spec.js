import { button, downloadBy, expect, putCode, test } from "./fixtures.js";
import { Driver } from "./product.js";

/** Takes the wheel in practice, and returns a reader of the car's beacon. */
async function takeWheel(page, bridge, first = () => {}) {
  const venue = await bridge("race --track oval --bots 0");
  const spectator = new Driver(venue.drivers, { role: "spectator" });
  await page.goto(venue.page);
  await button(page, "Drive").click({ trial: true });
  await first();
  await button(page, "Drive").click();
  await expect(button(page, "Chase")).toHaveAttribute("aria-pressed", "true");
  await expect.poll(() => spectator.state?.cars.length).toBe(1);
  return () => spectator.state.cars[0];
}

test("a key that is already down counts once the car is there", async ({ page, bridge }) => {
  const car = await takeWheel(page, bridge, () => page.keyboard.down("KeyW"));
  await expect.poll(() => Math.hypot(...car().vel)).toBeGreaterThan(5);
});

test("the keyboard drives, resets, keeps its car through a reload, and gives the car back", async ({
  page,
  bridge,
}) => {
  const car = await takeWheel(page, bridge);
  await page.keyboard.down("ArrowUp");
  await page.keyboard.down("KeyA");
  await expect.poll(() => car().d).toBeGreaterThan(4);
  await page.keyboard.up("ArrowUp");
  await page.keyboard.press("KeyR");
  await expect.poll(() => Math.abs(car().d) + Math.hypot(...car().vel)).toBeLessThan(1e-6);
  const { carId } = car();
  await page.reload();
  await expect(button(page, "Stop driving")).toBeVisible();
  await page.keyboard.down("KeyW");
  await expect.poll(() => car().carId === carId && Math.hypot(...car().vel)).toBeGreaterThan(5);
  await button(page, "Stop driving").click();
  await expect.poll(car).toBeUndefined();
});

test("a gamepad drives, but only one with the standard layout", async ({ page, bridge }) => {
  await page.addInitScript(() => {
    window.gamepad = { id: "A pad", connected: true, mapping: "", axes: [0], buttons: { 7: { value: 1 } } };
    navigator.getGamepads = () => [null, window.gamepad];
  });
  const car = await takeWheel(page, bridge);
  await expect(page.locator("#race .notice")).toContainText("does not know this gamepad's layout");
  expect(Math.hypot(...car().vel)).toBe(0);
  await page.evaluate(() =>
    Object.assign(window.gamepad, { mapping: "standard", axes: [0.8], buttons: { 7: { value: 0.7 } } }),
  );
  await expect.poll(() => car().d).toBeLessThan(0);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("two fingers drive, and nothing is wider than the screen", async ({ page, context, bridge }) => {
    const car = await takeWheel(page, bridge);
    const touchPoints = [];
    for (const name of ["Go", "Steer right"]) {
      await expect(button(page, name)).toBeInViewport({ ratio: 1 });
      const { x, y } = await button(page, name).boundingBox();
      touchPoints.push({ x: x + 20, y: y + 20 });
    }
    await (await context.newCDPSession(page)).send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await expect.poll(() => car().d).toBeLessThan(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test("a finger steers a robot", async ({ page, context, bridge }) => {
    await page.goto((await bridge("tag")).page);
    await button(page, "Steer a robot").tap();
    await button(page, "Drive back").scrollIntoViewIfNeeded();
    const { x, y } = await button(page, "Drive back").boundingBox();
    const tools = await context.newCDPSession(page);
    await tools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 20, y: y + 20 }] });
    const start = await page.locator("#tag .clock small").textContent();
    await expect(page.locator("#tag .clock small")).not.toHaveText(start);
    await page.waitForTimeout(300);
    await tools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await button(page, "Replays").tap();
    // The last cells are the drive, the turn, the aim and the trigger.
    expect(await downloadBy(page, "Export telemetry")).toMatch(/,-1,0,,0(,.*)?\n/);
  });

  test("an error is in sight, and no slider covers the cars", async ({ page, site }) => {
    await page.goto(`${site}#/race/code`);
    await putCode(page, "const GAIN = 1;\nfunction onState() {\n  oops();\n}");
    await button(page, "Run").tap();
    await expect(page.locator("#fault")).toContainText("oops is not defined");
    await expect(page.locator("#fault")).toBeInViewport({ ratio: 0.98 });
    const [stage, sliders] = await Promise.all(["#cars", "#sliders"].map((it) => page.locator(it).boundingBox()));
    expect(sliders.y).toBeGreaterThanOrEqual(stage.y + stage.height);
  });
});
