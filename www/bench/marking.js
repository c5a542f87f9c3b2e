// Times the marking of 60 Python hand-ins on three one-lap tasks: on the command line, and in the page.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { dropFile, launchOptions, serveSite } from "../tests/product.js";

const [FOLDER, BOTYARD, STUDENTS] = ["target/bench-marking", "target/release/botyard", 60];
const task = (track) => `[[task]]\ntrack = "${track}"\npoints = 10\nfull_at = "1.2x"\nzero_at = 150\n`;
const assignment = `game = "race"\n${["random:4711", "harbour", "sweeper"].map(task).join("")}`;

/** The page's own starter, at speeds from 25 to 55 m/s. */
function writeClass() {
  const [, starter] = readFileSync("www/static/lessons/own-race.md", "utf8").match(/```python\n(.*?)```/s);
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(`${FOLDER}/class`, { recursive: true });
  for (let number = 1; number <= STUDENTS; number++) {
    const path = `${FOLDER}/class/Team ${number}_${number}_assignsubmission_file_bot.py`;
    writeFileSync(path, starter.replace("SPEED = 35", `SPEED = ${25 + number / 2}`));
  }
  execFileSync("python3", ["-m", "zipfile", "-c", "class.zip", "class"], { cwd: FOLDER });
  writeFileSync(`${FOLDER}/week.toml`, assignment);
}

async function timed(label, work) {
  const start = performance.now();
  await work();
  console.log(`${label}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
}

writeClass();
const mark = () => execFileSync(BOTYARD, ["mark", `${FOLDER}/week.toml`, `${FOLDER}/class.zip`]);
await timed("On the command line", mark);
await timed("A second run", mark);

execFileSync(BOTYARD, ["site", `${FOLDER}/site`]);
const [site, browser] = [await serveSite(`${FOLDER}/site`), await chromium.launch(launchOptions)];
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
await page.goto(`${site.address}#/marking`);
await page.getByText("1 task for 10 points").waitFor();
await dropFile(page, "week.toml", assignment);
await dropFile(page, "class.zip", readFileSync(`${FOLDER}/class.zip`));
await page.getByText("60 hand-ins, 3 tasks").waitFor();
await timed("In the page", async () => {
  await page.locator("#marking-start").click();
  await page.locator("#marking-results").waitFor({ timeout: 0 });
});
const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("marks.csv").click()]);
const [inPage, native] = [await download.path(), `${FOLDER}/week-results/marks.csv`].map((path) =>
  readFileSync(path, "utf8").split("\n"),
);
console.log(`Rows of marks.csv that differ: ${native.filter((row, index) => row !== inPage[index]).length}`);
await browser.close();
site.stop();
