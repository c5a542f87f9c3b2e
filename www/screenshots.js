// Takes the pictures in docs/images: those that are named, or all.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { dropFile, launchOptions, startBridge, startStarter } from "./tests/product.js";

const browser = await chromium.launch(launchOptions);

async function photograph(name, args, pose) {
  if (process.argv.length > 2 && !process.argv.includes(name)) return;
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
await photograph("zones", "tag --objective zones --house veteran", async (page) => {
  await page.getByRole("button", { name: "Shots" }).click();
  await page
    .locator(".team .zones", { hasText: /Holds (zone )?\d/ })
    .nth(1)
    .waitFor({ timeout: 120_000 });
  await page.locator("#shots li").nth(3).waitFor({ timeout: 120_000 });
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
await photograph("obstacles", "race --track harbour --obstacles 14", async (page) => {
  await page.locator("#tower").getByText("Rocket").waitFor();
  for (const name of ["Track and setup", "Edit or export", "Edit", "Barriers"]) {
    await page.getByRole("button", { name, exact: true }).click();
  }
  await page.keyboard.press("PageDown");
  await page.waitForTimeout(1000);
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
await photograph("report", "race --paused", async (page) => {
  const houses = ["Tortoise", "Rocket", "Apex"].flatMap((house) =>
    [house, `${house} 2`].map((name) => `[[entrant]]\nname = "${name}"\nhouse = "${house}"`),
  );
  const starter = '[[entrant]]\nname = "Node starter"\ncommand = "node ../../examples/driver.mjs"';
  const top = 'title = "Friday cup"\ngame = "race"\ntracks = ["oval", "harbour", "switchback"]\nheat_size = 4';
  mkdirSync("target/cup", { recursive: true });
  writeFileSync("target/cup/cup.toml", [top, ...houses, starter].join("\n"));
  execFileSync("target/release/botyard", ["tournament", "target/cup/cup.toml"]);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 1280, height: 1000 });
  await page.goto(pathToFileURL("target/cup/cup-results/report.html").href);
});
await photograph("marking", "race --paused", async (page, bridge) => {
  const [, starter] = readFileSync("www/static/lessons/own-race.md", "utf8").match(/```js\n(.*?)```/s);
  const bots = [55, 48, 42, 35, 28, "fast"].map((speed, index) => ({
    name: `Team ${index + 1}.js`,
    mimeType: "text/javascript",
    buffer: Buffer.from(starter.replace("SPEED = 35", `SPEED = ${speed}`)),
  }));
  await page.goto(`${bridge.page}#/marking`);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#marking-choose-handins")]);
  await chooser.setFiles(bots);
  await dropFile(page, "week03.toml", readFileSync("examples/course/week03.toml"));
  await page.getByText("6 hand-ins, 2 tasks").waitFor();
  await page.locator("#marking-start").click();
  await page.frameLocator("#marking-report iframe").locator("#marks").waitFor({ timeout: 90_000 });
});
await browser.close();
