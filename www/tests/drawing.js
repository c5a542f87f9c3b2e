// Steps that the tests of the track workshop share.
import { button, expect } from "./fixtures.js";

export const MAGENTA_PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVQI12P4z/AfAAQAAf/zKSWvAAAAAElFTkSuQmCC";

export const facts = (page) => page.locator("#workshop-facts");
export const lapLength = async (page) => Number(await page.getByLabel("Lap length").inputValue());

export async function visit(page, address) {
  await page.goto(address);
  await expect(page.locator("#tower")).toContainText("Rocket");
}

export async function openEditor(page) {
  await button(page, "New track").click();
  await button(page, "Draw").click();
  await expect(page.locator("#draw-hint")).not.toBeEmpty();
}

/** Drags through points given in pixels from the middle of the board. */
export async function stroke(page, points) {
  const { x, y, width, height } = await page.locator("#board").boundingBox();
  for (const [index, [dx, dy]] of points.entries()) {
    await page.mouse.move(x + width / 2 + dx, y + height / 2 + dy);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

/** Anticlockwise on the screen, from the right. */
export const ELLIPSE = Array.from({ length: 42 }, (_, n) => [260 * Math.cos(n / 6.5), -150 * Math.sin(n / 6.5)]);
