import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, downloadBy, expect, lessonOf, linkTo, putCode, test, verify } from "./fixtures.js";
import { escapesWithoutSandbox, PROBE_NAMES } from "./escapes.js";
import { Driver } from "./product.js";

const run = async (page, code) => {
  await putCode(page, code);
  await page.keyboard.press("Control+Enter");
};

test("errors show at their line, and a slider tunes a car that is driving", async ({ page, bridge }) => {
  const venue = await bridge("race --bots 0 --min-drivers 99");
  const spectator = new Driver(venue.drivers, { role: "spectator" });
  await page.goto(`${venue.page}#/race/code`);
  for (const [code, message] of [
    ["\nlet = = 1;", "at line 2. SyntaxError"],
    ["function onState() {\n\n", "at line 3. SyntaxError: a bracket"],
    ["function down(n) {\n  n++;\n  return 1 + down(n);\n}\nconst onState = () => down(0);", "at line 3. RangeError"],
    ["const laps = 0;\nfunction onState() { laps++; }", "at line 2. TypeError"],
    ["function onState({ you }) {\n  console.log('at', you.lap);\n  you.no.such;\n}", "at line 3. TypeError"],
  ]) {
    await run(page, code);
    await expect(page.locator("#fault")).toContainText(`My driver stopped ${message}`);
  }
  await expect(page.locator(".cm-lintRange-error").first()).toContainText("you");
  await expect(page.locator("#output")).toHaveText("at 0");

  await run(page, "const onState = ({ you }) => [{ plots: { d: you.d } }, { throtle: 1, steer: you.dd }];");
  await expect(page.locator("#output p")).toHaveText([/but no throtle/, "steer is undefined."]);

  await run(
    page,
    'const WORD = 3; // 0 to 9\nconst onState = () => [{ steer: 0 / 0 }, { type: "say", text: `${WORD}` }];',
  );
  const said = () => spectator.state?.cars.map((car) => car.say);
  await expect.poll(said).toEqual(["3"]);
  await expect(page.locator("#output")).toHaveText("steer is NaN, which is sent as null.");
  await page.getByRole("slider", { name: "WORD" }).fill("7.5");
  await expect.poll(said).toEqual(["7.5"]);
  await page.getByLabel("Name", { exact: true }).first().fill("Ada");
  await page.keyboard.press("Control+Enter");
  await expect(page.locator("#tower")).toContainText("Ada");
  await page.reload();
  await expect(page.getByRole("textbox", { name: /^Code/ })).toContainText("const WORD = 7.5;");
});

test("an endless loop stops its bot alone, and the race goes on meanwhile", async ({ page, bridge }) => {
  const venue = await bridge("race --bots 0 --min-drivers 99");
  const driver = new Driver(venue.drivers, { name: "Ada" });
  // The bot's last control is full throttle, and the brake goes on when it is stopped.
  let fastest = 0;
  driver.onState = ({ cars }) => (fastest = Math.max(fastest, cars[1] ? Math.hypot(...cars[1].vel) : 0));
  await expect.poll(() => driver.socket.readyState).toBe(driver.socket.OPEN);
  await page.goto(`${venue.page}#/race/code`);
  await run(
    page,
    "let states = 0;\nfunction onState() {\n  console.log('state', states);\n  while (states++ > 0);\n  return { throttle: 1 };\n}",
  );
  await expect(page.locator("#fault")).toContainText("did not answer within 2 s. Look for an endless loop.");
  await expect(page.locator("#output p")).toHaveText(["state 0", "state 1"]);
  await expect.poll(() => fastest).toBeGreaterThan(2);
  await expect(page.locator("iframe")).toHaveCount(0);
  expect(driver.errors).toEqual([]);
});

test("a sandbox that does not load is not blamed on the code", async ({ page, site }) => {
  await page.route("**/sandbox.html", (route) => route.fulfill({ status: 404, body: "Not found" }));
  await page.goto(`${site}#/race/code`);
  await button(page, "Run").click();
  await expect(page.locator("#fault")).toContainText("Its sandbox did not load");
});

test("a bot of the page joins again on a new track, unless it had been stopped", async ({ page, bridge }) => {
  await page.goto(`${(await bridge("race --bots 0 --min-drivers 99")).page}#/race/code`);
  const changeTrack = async (name, apply) => {
    await button(page, "Track and setup").click();
    await page.locator("#tracks").getByText(name).click();
    for (const label of apply) await button(page, label).click();
    await expect(page.locator("#track-name")).toHaveText(name);
  };
  await run(page, "const onWelcome = ({ track }) => console.log(track.name), onState = () => ({});");
  await expect(page.locator("#tower")).toContainText("My driver");
  await changeTrack("harbour", ["Apply", "Disconnect and apply"]);
  await expect(page.locator("#output p")).toHaveText(["harbour"]);
  await button(page, "Stop").click();
  await expect(page.locator("#connect-count")).toHaveText("Nothing is connected yet.");
  await changeTrack("oval", ["Apply"]);
  await expect(page.locator("iframe")).toHaveCount(0);
});

const listenForBroadcast = (page) =>
  page.evaluate(() => (new BroadcastChannel("code").onmessage = () => (document.title = "reached")));

for (const host of ["a static host", "the bridge"]) {
  test(`shared code from ${host} reaches no storage, page or server`, async ({ page, site, bridge, escapes }) => {
    const probing = await escapes();
    const address = host === "the bridge" ? (await bridge("race")).page : site;
    await page.goto(address + linkTo(lessonOf({}, { Thief: probing.code, Hog: "for (;;) console.log(1);" })));
    await listenForBroadcast(page);
    await button(page, "Run the code").click();
    await expect(page.locator("#output p", { hasText: "Hog" })).toHaveText(/^Hog: 1 ×\d{3,}$/);
    await expect(page.locator("#output p", { hasText: "Thief" })).toHaveText(
      PROBE_NAMES.map((name) => `Thief: ${name} is closed`),
    );
    await expect(page.locator("#fault")).toContainText("Hog stopped. It did not answer");
    await expect(page.locator("iframe")).toHaveCount(1);
    expect([probing.connections, await page.title()]).toEqual([0, "Botyard"]);
  });
}

test("without the sandbox, every one of those probes gets out", async ({ page, site, escapes }) => {
  await page.goto(site);
  await listenForBroadcast(page);
  expect(await escapesWithoutSandbox(page, await escapes())).toEqual(PROBE_NAMES);
  await expect(page).toHaveTitle("reached");
});

test("a bot runs in a worker, where the page and its localStorage do not exist", async ({ page, site }) => {
  const kinds = "[typeof document, typeof parent, typeof localStorage].join()";
  await page.goto(site + linkTo(lessonOf({}, { Thief: `console.log(${kinds}); const onState = () => ({});` })));
  await button(page, "Run the code").click();
  await expect(page.locator("#output p")).toHaveText("undefined,undefined,undefined");
  expect(await page.evaluate(kinds)).toBe("object,object,object");
});

test("the sandbox's page runs nothing unless it is sandboxed", async ({ page, site }) => {
  await page.goto(site);
  const runs = (sandbox) =>
    page.evaluate(async (sandbox) => {
      const src = new URL("sandbox.html", document.querySelector("script").src);
      const frame = Object.assign(document.createElement("iframe"), { src }, sandbox && { sandbox });
      await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
      frame.contentWindow.postMessage({ program: "throw 1" }, "*");
      return new Promise((done) => ((onmessage = () => done(true)), setTimeout(done, sandbox ? 20_000 : 2000, false)));
    }, sandbox);
  expect([await runs("allow-scripts"), await runs("")]).toEqual([true, false]);
});

test("a lesson leaves the bridge's race alone, and the page returns to it", async ({ page, bridge }) => {
  const venue = await bridge("race --track harbour --bots 0 --min-drivers 99");
  const driver = new Driver(venue.drivers, { name: "Ada" });
  await page.goto(`${venue.page}#/lesson/steering`);
  await button(page, "Run").click();
  await expect(page.locator("#goal")).toContainText("hit the wall");
  expect([driver.state.tick > 50, driver.state.cars.length]).toEqual([true, 1]);
  await page.getByRole("link", { name: "Close the code" }).click();
  await expect(page.locator("#tower bdi")).toHaveText(["Ada"]);
  await expect(page.locator("#track-name")).toHaveText("harbour");
  expect([driver.socket.readyState, driver.errors]).toEqual([driver.socket.OPEN, []]);
});

test("downloaded bots play through the bridge unchanged", async ({ page, site, bridge, starter }, testInfo) => {
  const save = async (game, name) => {
    await page.goto(`${site}#/${game}/code`);
    await expect(page.locator("#brief h2")).toHaveText(name);
    writeFileSync(testInfo.outputPath(`${game}.mjs`), await downloadBy(page, "Download"));
    return testInfo.outputPath(`${game}.mjs`);
  };
  const [driver, agent] = [await save("race", "Your driver"), await save("tag", "Your team")];
  await page.close();

  const race = await bridge(
    "race --headless --lockstep --speed max --timeout 0 --track harbour --bots 0 --laps 1 --min-drivers 1",
  );
  const spectator = new Driver(race.drivers, { role: "spectator" });
  await starter(driver, race.drivers, "Ada");
  await expect
    .poll(() => spectator.events.find(({ event }) => event === "finish")?.results)
    .toMatchObject([{ name: "Ada", laps: 1, penalties: 0 }]);
  await race.stop();

  const tag = await bridge("tag --headless --house --rounds 1 --round-ticks 200");
  expect(await (await starter(agent, tag.agents, "Bo")).exited).toBe(0);
  expect(verify(join(tag.dataDir, "replays", readdirSync(join(tag.dataDir, "replays"))[0]))).toContain("all 200 ticks");
});
