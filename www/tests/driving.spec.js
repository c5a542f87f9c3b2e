import { button, expect, test } from "./fixtures.js";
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

test("the keyboard drives, resets and gives the car back", async ({ page, bridge }) => {
  const car = await takeWheel(page, bridge);
  await page.keyboard.down("ArrowUp");
  await page.keyboard.down("KeyA");
  await expect.poll(() => car().d).toBeGreaterThan(4);
  await page.keyboard.up("ArrowUp");
  await page.keyboard.press("KeyR");
  await expect.poll(() => Math.abs(car().d) + Math.hypot(...car().vel)).toBeLessThan(1e-6);
  await button(page, "Stop driving").click();
  await expect.poll(car).toBeUndefined();
});

test("a gamepad drives", async ({ page, bridge }) => {
  await page.addInitScript(() => {
    window.gamepad = { connected: true, axes: [0], buttons: [] };
    navigator.getGamepads = () => [null, window.gamepad];
  });
  const car = await takeWheel(page, bridge);
  await page.evaluate(() => Object.assign(window.gamepad, { axes: [0.8], buttons: { 7: { value: 0.7 } } }));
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
});
