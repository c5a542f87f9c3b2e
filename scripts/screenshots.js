// Takes the pictures in docs/images.
import { chromium } from "@playwright/test";
import { launchOptions, startBridge, startStarter } from "../tests/page/product.js";

const browser = await chromium.launch(launchOptions);

async function photograph(name, args, pose) {
  const bridge = await startBridge(args, { profile: "release" });
  const page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
  await page.goto(bridge.page);
  await pose(page, bridge);
  await page.screenshot({ path: `docs/images/${name}.png` });
  await page.close();
  await bridge.stop();
}

await photograph("race", "race --track figure-eight --bots 7 --laps 5", async (page, bridge) => {
  startStarter("driver.py", bridge.drivers, "My driver");
  await page.getByText("My driver: lap 1").waitFor({ timeout: 90_000 });
  await page.locator("#race .feed li.pass:first-child").waitFor({ timeout: 60_000 });
  await page.waitForTimeout(700);
});
await photograph("tag", "tag", async (page) => {
  await page.locator("#tag .feed .kill").first().waitFor();
});
await photograph("workshop", "race --track highlands", async (page) => {
  await page.locator("#tower").getByText("Rocket").waitFor();
  for (const name of ["Track and setup", "Edit or export", "Edit"]) {
    await page.getByRole("button", { name, exact: true }).click();
  }
  await page.locator("#draw-hint").waitFor();
  const { x, y, width, height } = await page.locator("#board").boundingBox();
  await page.mouse.click(x + 0.42 * width, y + 0.82 * height);
  await page.waitForTimeout(300);
});
await photograph("debugger", "race --track switchback --bots 11 --laps 5", async (page) => {
  await page.locator("#race .feed li.pass").first().waitFor({ timeout: 60_000 });
  await page.waitForTimeout(20_000);
  await page.locator("#race .feed li.pass").first().click();
  await page.waitForTimeout(1500);
});
await photograph("lesson", "race", async (page, bridge) => {
  await page.goto(`${bridge.page}#/lesson/pursuit`);
  await page.getByText("Solution", { exact: true }).click();
  for (const name of ["Put it in the editor", "Run"]) await page.getByRole("button", { name, exact: true }).click();
  await page.getByText("Solution", { exact: true }).click();
  await page.waitForTimeout(14_000);
});
await browser.close();
