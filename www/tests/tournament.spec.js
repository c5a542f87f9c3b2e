import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "./fixtures.js";
import { dropFile } from "./product.js";

for (const game of ["race", "tag"]) {
  test(`a ${game} tournament's report stands alone, and the page opens its replays`, async ({ page, bridge }, info) => {
    const [file, results] = [info.outputPath("cup.toml"), info.outputPath("cup-results")];
    rmSync(results, { recursive: true, force: true });
    cpSync(`tests/fixtures/tournament-v1/${game}.toml`, file);
    execFileSync("target/debug/botyard", ["tournament", file]);

    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.setViewportSize({ width: 390, height: 844 });
    await page.goto(pathToFileURL(`${results}/report.html`).href);
    await expect(page.locator("#standings tbody tr").last()).toContainText("Quitter");
    await expect(page.getByRole("img", { name: "A line for each entrant's rating" })).toBeVisible();
    expect([requests.length, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([1, 390]);

    const { games } = JSON.parse(readFileSync(`${results}/standings.json`, "utf8"));
    await page.goto((await bridge(`${game} --paused`)).page);
    await expect(page.locator(`#${game} .banner`)).toContainText("Paused");
    for (const forfeited of [true, false]) {
      const { replay } = games.find(({ placings }) => placings.some(({ forfeit }) => forfeit) === forfeited);
      await dropFile(page, `${forfeited}.botyard`, readFileSync(`${results}/${replay}`));
      await expect(page.locator(`#${game} .banner`)).toContainText(`Replay: ${forfeited}.botyard`);
    }
  });
}
