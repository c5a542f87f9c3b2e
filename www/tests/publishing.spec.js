import { execFile, execFileSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { button, expect, test } from "./fixtures.js";

const FIRST_LOAD_BUDGET_KB = 700;
const publish = (folder) => execFileSync("target/debug/botyard", ["site", folder]);

/** The addresses that this page and its workers ask for from now on. */
function watchRequests(page) {
  const urls = new Set();
  page.context().on("request", (request) => /^http/.test(request.url()) && urls.add(request.url()));
  return urls;
}

test("a first visit loads one game from the site itself, within the budget", async ({ page, site }) => {
  const urls = watchRequests(page);
  const download = () => Promise.all([...urls].map(async (url) => Buffer.from(await (await fetch(url)).arrayBuffer())));
  const kilobytes = (files) => Math.round(files.reduce((sum, file) => sum + gzipSync(file).length, 0) / 1000);
  const hasEditor = (files) => files.some((file) => file.includes("cm-content") && file.includes("import"));
  await page.goto(site);
  await expect(page.locator("#tower")).toContainText("Rocket");
  expect([...urls].filter((url) => !url.startsWith(site) || /lessons\/|import_web|tag_web/.test(url))).toEqual([]);
  const first = await download();

  await page.goto(`${site}#/lesson/throttle`);
  await expect(page.locator("#goal")).toContainText("Stop between");
  const withLesson = await download();
  console.log(
    `First load: ${kilobytes(first)} kB gzipped. A lesson adds ${kilobytes(withLesson) - kilobytes(first)} kB.`,
  );
  expect([hasEditor(first), hasEditor(withLesson)]).toEqual([false, true]);
  expect(kilobytes(first)).toBeLessThanOrEqual(FIRST_LOAD_BUDGET_KB);
});

/** Writes the site as if an earlier build had made it. */
function publishEarlier(folder) {
  publish(folder);
  const build = readdirSync(`${folder}/builds`).find((name) => name !== "files.txt");
  renameSync(`${folder}/builds/${build}`, `${folder}/builds/earlier`);
  for (const file of [`${folder}/index.html`, `${folder}/builds/files.txt`]) {
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(build, "earlier"));
  }
}

const WAYS_TO_PUBLISH = {
  "into the same folder": (live) => publish(live),
  "as a whole new folder, as the workflow does": async (live, address) => {
    await promisify(execFile)("scripts/fetch-live-builds", [address, `${live}-next`]);
    publish(`${live}-next`);
    renameSync(live, `${live}-gone`);
    renameSync(`${live}-next`, live);
  },
};

for (const [way, publishAgain] of Object.entries(WAYS_TO_PUBLISH)) {
  test(`an open page keeps its own build when the site is published ${way}`, async ({ page, siteIn }, info) => {
    const live = info.outputPath("site");
    publishEarlier(live);
    const { address } = await siteIn(live);
    const urls = watchRequests(page);
    const builds = () => new Set([...urls].flatMap((url) => url.match(/builds\/(\w+)/)?.[1] ?? []));
    await page.goto(address);
    await expect(page.locator("#tower")).toContainText("Rocket");

    await publishAgain(live, address);
    await page.goto(`${address}#/tag/code`);
    await button(page, "Run").click();
    await expect(page.locator(".team bdi")).toHaveText(["My team", "House"]);
    expect([...builds()]).toEqual(["earlier"]);
    await page.reload();
    await expect(button(page, "Run")).toBeVisible();
    expect(builds().size).toBe(2);
  });
}
