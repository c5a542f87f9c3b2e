// Gives each test bridges and starters that end with it, and fails it on any error of the page.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { test as base, expect } from "@playwright/test";
import { startEscapes } from "./escapes.js";
import { forwardAsOtherMachine } from "./other-machine.js";
import { dropFile, serveSite, startBridge, startStarter } from "./product.js";

const owning = (start) =>
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async function ({}, use) {
    const started = [];
    await use(async (...args) => started[started.push(await start(...args)) - 1]);
    await Promise.all(started.map((process) => process.stop()));
  };

/** A headless browser draws in software, and its frames would take half of a small machine from the tests. */
export function drawSeldom() {
  globalThis.requestAnimationFrame = (frame) => setTimeout(() => frame(performance.now()), 100);
  globalThis.cancelAnimationFrame = (id) => clearTimeout(id);
}

export const test = base.extend({
  bridge: owning(startBridge),
  starter: owning(startStarter),
  escapes: owning(startEscapes),
  siteIn: owning(serveSite),
  otherMachine: owning(forwardAsOtherMachine),
  site: [
    // eslint-disable-next-line no-empty-pattern -- As above.
    async ({}, use) => {
      const site = await serveSite();
      await use(site.address);
      site.stop();
    },
    { scope: "worker" },
  ],
  context: async ({ context }, use) => {
    await context.addInitScript(drawSeldom);
    await use(context);
  },
  pageErrors: [
    async ({ context }, use) => {
      const errors = [];
      context.on("weberror", (error) => errors.push(error.error().message));
      context.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
      await use(errors);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const question = (page) => page.getByRole("alertdialog");

/** Gives the question on show this answer. */
export const answer = (page, name) => button(question(page), name).click();

export const fixture = (name) => readFileSync(`tests/fixtures/${name}`, "utf8");

export const editor = (page) => page.getByRole("textbox", { name: /^Code/ });

/** How many pixels of a canvas are exactly this colour. */
export const pixels = (canvas, colour) =>
  canvas.evaluate((element, [red, green, blue]) => {
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    return data.filter((value, i) => i % 4 === 0 && value === red && data[i + 1] === green && data[i + 2] === blue)
      .length;
  }, colour);

/** The tick on the race's time bar. */
export const tickOn = async (page) => Number(await page.locator("#race .timeline input").inputValue());

/** Drops a replay that was recorded natively, and waits until wasm has verified all of it. */
export async function openFixture(page, game) {
  await expect(page.locator(".role:visible, .banner:visible").first()).not.toBeEmpty();
  await dropFile(page, `${game}-v1.botyard`, readFileSync(`tests/fixtures/${game}-v1.botyard`));
  await expect(page.locator(`#${game} .banner`)).toHaveText(`Replay: ${game}-v1.botyard`);
}

/** What the native build says of a replay. */
export const verify = (path) => execFileSync("target/debug/botyard", ["replay", "verify", path], { encoding: "utf8" });

/** Replaces the editor's code, as a paste would. */
export async function putCode(page, code) {
  await editor(page).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(code);
}

/** A lesson file with this setup, and a bot for each name. */
export const lessonOf = (setup, bots) =>
  [
    `# A test\n## Setup\n~~~json\n${JSON.stringify(setup)}\n~~~`,
    ...Object.entries(bots).map(([name, code]) => `## Code: ${name}\n~~~js\n${code}\n~~~`),
  ].join("\n");

/** The end of an address that holds a lesson. */
export const linkTo = (lesson) => `#/shared/1-${gzipSync(lesson).toString("base64url")}`;

/** The name and the text of the file that a button saves. */
export async function fileBy(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).first().click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

export const downloadBy = async (page, name) => (await fileBy(page, name)).text;

export { expect };
