// Python in the page, in real Pyodide.
import { writeFileSync } from "node:fs";
import { test as withoutBrowser } from "@playwright/test";
import { FIELDS, LIBRARY } from "../static/studio/completion.js";
import { makeArena, makeRoad } from "../static/studio/library.js";
import { answer, button, downloadBy, editor, expect, fixture, lessonOf, linkTo, putCode, test } from "./fixtures.js";
import { PYTHON_PROBE_NAMES } from "./escapes.js";
import { Driver } from "./product.js";

const SLOW = { timeout: 30_000 };
const language = (page, name) => button(page.locator("#studio"), name);

async function run(page, code) {
  await putCode(page, code);
  await page.keyboard.press("Control+Enter");
}

test("a teacher's link chooses Python, a lesson is passed in it, and each language keeps its own code", async ({
  page,
  site,
}) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.goto(`${site}#/lesson/steering`);
  await putCode(page, "// mine");
  expect(asked.filter((url) => url.includes("/python/"))).toEqual([]);

  await page.goto(`${site}?language=python#/lesson/steering`);
  await expect(page.locator("#brief")).toContainText('you["d"] is your offset');
  await expect(page.locator("#studio .visit")).toContainText("saved code here in JavaScript");
  await page.getByText("Solution", { exact: true }).click();
  await button(page, "Put it in the editor").click();
  await button(page, "Run").dblclick();
  await expect(page.locator("#race .time-bar")).not.toHaveAttribute("inert", SLOW);
  await page.getByRole("combobox", { name: "Speed" }).selectOption("16");
  await expect(page.locator("#goal [role=status]")).toContainText("Passed in 36.8 s", SLOW);
  expect(asked.filter((url) => !/^(blob|data):/.test(url) && (!url.startsWith(site) || url.includes("numpy")))).toEqual(
    [],
  );

  await language(page, "JavaScript").click();
  await expect(editor(page)).toHaveText("// mine");
  await page.reload();
  await language(page, "Python").click();
  await expect(editor(page)).toContainText('-GAIN * you["d"]');
  await page.goto(site + linkTo(lessonOf({ version: 1 }, { Old: "// old" })));
  await expect(editor(page)).toHaveText("// old");
  await expect(page.locator("#code-language button")).toHaveText(["JavaScript"]);
});

test("a Python bot has errors at their line, print, sliders, NumPy and a stop for endless loops", async ({
  page,
  bridge,
}) => {
  test.slow();
  const venue = await bridge("race --bots 0 --min-drivers 99");
  const spectator = new Driver(venue.drivers, { role: "spectator" });
  await page.goto(`${venue.page}?language=python#/race/code`);
  await putCode(page, "");
  await page.keyboard.type("def on_state(state):\nprint(1)\nyou['spe");
  await expect(page.getByRole("option", { name: "speed" })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.locator(".cm-line").nth(2)).toHaveText("you['spe");
  await expect(page.locator(".cm-line").nth(1)).toHaveText(/^ {4}print/);
  for (const [code, message] of [
    ["\ndef on_state(state)\n    pass", "at line 2. SyntaxError: expected ':'"],
    [
      "def on_state(state):\n    print('at', state['you']['lap'], end='')\n    return stat",
      "at line 3. NameError: name 'stat' is not defined. Did you mean: 'state'?",
    ],
  ]) {
    await run(page, code);
    await expect(page.locator("#fault")).toContainText(`My driver stopped ${message}`, SLOW);
  }
  await expect(page.locator("#output")).toHaveText("at 0");

  await putCode(page, "");
  await page.keyboard.type("road.cars");
  await expect(page.getByRole("option", { name: "cars_around" })).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(editor(page)).toHaveText("road.cars_around");

  await run(
    page,
    'import numpy as np\nWORD = 3  # 0 to 9\non_state = lambda _: [{"throtle": np.ones(1)[0]}, {"type": "say", "text": str(np.sum([WORD, 1]))}]',
  );
  const said = () => spectator.state?.cars.map((car) => car.say);
  await expect.poll(said, SLOW).toEqual(["4"]);
  await expect(page.locator("#output")).toContainText("but no throtle");
  await page.getByRole("slider", { name: "WORD" }).fill("7.5");
  await expect.poll(said).toEqual(["8.5"]);
  await expect(editor(page)).toContainText("WORD = 7.5");
  await language(page, "JavaScript").click();
  await answer(page, "Cancel");

  await run(
    page,
    "import builtins\nprint(hasattr(builtins, 'WORD'), 'bot' in dir())\ndef on_state(state):\n    while True: pass",
  );
  await expect(page.locator("#fault")).toContainText("Look for an endless loop.", SLOW);
  await expect(page.locator("#output")).toHaveText("False False");
});

for (const host of ["a static host", "the bridge"]) {
  test(`shared Python from ${host} reaches no storage, page or server`, async ({ page, site, bridge, escapes }) => {
    const probing = await escapes();
    const address = host === "the bridge" ? (await bridge("race")).page : site;
    await page.goto(address + linkTo(lessonOf({}, { Thief: probing.python }).replace("~~~js\n", "~~~python\n")));
    await page.evaluate(() => (new BroadcastChannel("code").onmessage = () => (document.title = "reached")));
    await button(page, "Run the code").click();
    await expect(page.locator("#output p")).toHaveText(
      PYTHON_PROBE_NAMES.map((name) => `${name} is closed`),
      SLOW,
    );
    expect([probing.connections, await page.title()]).toEqual([0, "Botyard"]);
  });
}

test("if Python does not load, the page says so, and a download is a program that stands alone", async ({
  page,
  site,
  bridge,
  starter,
}, info) => {
  await page.route("**/pyodide.asm.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(`${site}?language=python#/race/code`);
  await button(page, "Run").click();
  await expect(page.locator("#fault")).toContainText("Its language did not load: this site has no pyodide.asm.wasm.");
  await expect(page.locator("#loading")).toBeHidden();
  writeFileSync(info.outputPath("mine.py"), await downloadBy(page, "Download"));
  await page.close();

  const race = await bridge(
    "race --headless --lockstep --speed max --timeout 0 --car grip --track harbour --bots 0 --laps 1 --min-drivers 1",
  );
  const spectator = new Driver(race.drivers, { role: "spectator" });
  await starter(info.outputPath("mine.py"), race.drivers, "Ada");
  await expect
    .poll(() => spectator.events.find(({ event }) => event === "finish")?.results, SLOW)
    .toMatchObject([{ name: "Ada", laps: 1, penalties: 0 }]);
});

withoutBrowser("the editor completes every field of the messages, and all of the library", () => {
  const [race, tag] = ["race", "tag"].map((game) =>
    fixture(`${game}-session.jsonl`)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  const [welcome, state] = ["welcome", "state"].map((type) => race.find((it) => it.type === type));
  const { sensors } = tag.find((it) => it.type === "tick");
  const samples = {
    welcome,
    track: welcome.track,
    state,
    you: state.you,
    car: state.cars[0],
    sensors,
    robot: sensors.robots[0],
  };
  for (const [kind, sample] of Object.entries(samples)) {
    expect(["type", ...FIELDS[kind].split(" ")]).toEqual(expect.arrayContaining(Object.keys(sample)));
  }
  expect([makeRoad(), makeArena()].map((part) => Object.keys(part).slice(1).join(" "))).toEqual(Object.values(LIBRARY));
});
