// Marking and tournaments in the page.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { answer, button, downloadBy, expect, fixture, question, test } from "./fixtures.js";
import { dropFile } from "./product.js";

const SLOW = { timeout: 90_000 };
const LAP = 'game = "race"\n\n[[task]]\ntrack = "oval"   # a note\npoints = 10\nfull_at = 20\nzero_at = 60\n';
const script = (speed) =>
  `const onState = ({ you }) => ({ throttle: ${speed} - you.speed, steer: road.towards(road.ahead(12))[1] });`;
const report = (page) => page.frameLocator("#marking-report iframe");
const status = (page) => page.locator("#marking-status");

/** Gives the zip's bytes, and leaves it as class.zip. */
function zipOf(files, info) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(info.outputPath("class", path)), { recursive: true });
    writeFileSync(info.outputPath("class", path), text);
  }
  execFileSync("python3", ["-m", "zipfile", "-c", "class.zip", "class"], { cwd: info.outputDir });
  return readFileSync(info.outputPath("class.zip"));
}

test("the page gives the command line's marks, and a reload loses only the games in play", async ({
  page,
  site,
}, info) => {
  const assignment = `${LAP}\n[[task]]\nlesson = "steering"\npoints = 5\n`;
  const python = (first) =>
    `${first}\ndef on_state(state):\n    return {"throttle": speed.BEST - state["you"]["speed"], "steer": road.towards(road.ahead(12))[1]}`;
  const zip = zipOf(
    {
      "A_1_assignsubmission_file/bot.js": script(40),
      "B_2_assignsubmission_file/bot.js": "function onState() {\n  missing();\n}",
      "C_3_assignsubmission_file/bot.py": python("import speed"),
      "C_3_assignsubmission_file/speed.py": "BEST = 33",
      // It would find the last bot's module, if they shared an interpreter.
      "D_4_assignsubmission_file/bot.py": python("import math, speed"),
    },
    info,
  );
  writeFileSync(info.outputPath("week.toml"), assignment);
  execFileSync("target/debug/botyard", ["mark", info.outputPath("week.toml"), info.outputPath("class.zip")]);

  await page.goto(site);
  await expect(page.locator("#tower")).toContainText("Rocket");
  await dropFile(page, "class.zip", zip);
  await expect(page.locator("#marking-handins")).toHaveText("class.zip: 4 students");
  await dropFile(page, "week.toml", assignment);
  await expect(status(page)).toContainText("2 tasks for 15 points");
  // The Python bots wait for this.
  await page.route("**/pyodide.asm.wasm", () => {}, { times: 1 });
  await button(page, "Mark").dblclick();
  await expect(status(page)).toContainText("4 of 8 games", SLOW);
  await page.reload();
  await expect(status(page)).toContainText("4 of 8 games");
  await button(page, "Mark").click();
  await expect(report(page).locator("#marks")).toContainText("ModuleNotFoundError", SLOW);
  for (const name of ["marks.csv", "moodle.csv"]) {
    expect(await downloadBy(page, name)).toBe(readFileSync(info.outputPath("week-results", name), "utf8"));
  }

  await report(page).getByRole("link", { name: "C", exact: true }).click();
  await report(page).getByRole("link", { name: "The replay" }).first().click();
  await expect(page.locator("#race .banner")).toContainText("Replay: 1-lap-of-oval");
  await page.goBack();
  await button(page, "← All results").click();
  await expect(report(page).locator("#marks")).toBeVisible();
  await button(page, "Remove the hand-ins").click();
  await answer(page, "Remove");
  await expect(page.locator("#marking-handins")).toHaveText("None yet.");
  await dropFile(page, "class.zip", zip);
  await expect(status(page)).toHaveText("4 hand-ins, 2 tasks for 15 points.");
});

test("the form changes only what was changed, and nothing typed is lost unasked", async ({ page, site }) => {
  await page.goto(`${site}#/lessons`);
  await page.getByRole("link", { name: "Mark hand-ins" }).click();
  await expect(status(page)).toHaveText("1 task for 10 points.");
  await dropFile(page, "week.toml", LAP);
  const task = (number) => page.getByRole("region", { name: `Task ${number}` });
  await expect(task(1).getByLabel("Track")).toHaveValue("oval");
  await task(1).getByLabel("Track").fill("ring.json");
  await expect(page.locator("#marking-fault")).toContainText("Line 4: there is no built-in track “ring.json”");
  await dropFile(page, "Ring.json", fixture("track-v1.json"));
  await task(1).getByLabel("Full points at").fill("1.1x");
  await task(1).getByLabel("Car").selectOption("grip");
  await button(page, "Add a lesson").click();
  await page.getByRole("textbox", { name: "Title" }).fill('A "first" week');
  await expect(status(page)).toHaveText("2 tasks for 15 points.");

  await dropFile(page, "other.toml", LAP);
  await answer(page, "Cancel");
  await dropFile(page, "bad.zip", "not a zip");
  await expect(page.locator("#marking-fault")).toContainText("bad.zip is no zip");
  await page.reload();
  await expect(task(2)).toContainText("Hold the centre");
  expect(await downloadBy(page, "Download")).toBe(
    'game = "race"\ntitle = "A \\"first\\" week"\n\n[[task]]\ntrack = "ring.json"   # a note\npoints = 10\n' +
      'full_at = "1.1x"\nzero_at = 60\ncar = "grip"\n\n[[task]]\nlesson = "pd"\npoints = 5\n',
  );
  await button(page, "New tournament").click();
  await expect(page.locator("#marking-kind")).toHaveText("Tournament");
  await expect(question(page)).toBeHidden();
  await page.keyboard.press("Escape");
  await expect(page.locator("#tower")).toContainText("Rocket");
});

test("a tournament of hand-ins runs in a bridge's page, and its show plays the final", async ({
  page,
  bridge,
}, info) => {
  await page.goto(`${(await bridge("race --paused")).page}#/marking`);
  await expect(status(page)).toHaveText("1 task for 10 points.");
  await dropFile(
    page,
    "cup.toml",
    'game = "race"\nhandins = "week2.zip"\ntracks = "oval"\nlaps = 1\nheats = 1\ntimeout = 500\nconnect_timeout = 9000',
  );
  const looping = "function onState({ tick }) { while (tick > 200); }";
  await dropFile(
    page,
    "class.zip",
    zipOf({ "quick.js": script(45), "<b>slow.js": script(44), "loop.js": looping }, info),
  );
  await button(page.locator("#marking"), "Play").click();
  await expect(report(page).locator("#standings tbody tr").last()).toContainText("loop", SLOW);
  await expect(report(page).locator("#forfeits")).toContainText("It gave no answer within 0.5 s");
  await report(page).getByRole("link", { name: "The show for the projector" }).click();
  await expect(report(page).locator(".podium")).toContainText("<b>slow");
  await button(report(page), "The final").click();
  await expect(report(page).frameLocator("#final").locator("#tower")).toContainText("quick");
});

test("a bot goes on behind the marking, and two tabs share one assignment", async ({ page, site, context }) => {
  await page.goto(`${site}#/race/code`);
  await button(page, "Run").click();
  await expect(page.locator("#tower")).toContainText("My driver");
  await dropFile(page, "week.toml", LAP);
  await expect(page.locator("#marking-plan-name")).toHaveText("week.toml");
  await dropFile(page, "red.js", script(30));
  await expect(page.locator("#marking-students")).toHaveText("redred.js");
  await dropFile(page, "blue.js", script(30));
  await answer(page, "Cancel");
  await expect(page.locator("#marking-handins")).toHaveText("red.js: 1 student");

  const other = await context.newPage();
  await other.goto(`${site}#/marking`);
  await button(other, "Add a lesson").click();
  await expect(status(page)).toContainText("2 tasks");
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/code$/);
  await button(page.locator("#studio"), "Stop").click();
});
