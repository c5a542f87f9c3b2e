import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { button, downloadBy, expect, lessonOf, linkTo, putCode, test, verify } from "./fixtures.js";
import { ESCAPES } from "./escapes.js";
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
  await button(page, "Run").click();
  await expect(page.locator("#tower")).toContainText("Ada");
  await page.reload();
  await expect(page.getByRole("textbox", { name: /^Code/ })).toContainText("const WORD = 7.5;");
});

test("an endless loop stops its bot alone, and the race keeps its rate", async ({ page, bridge }) => {
  const venue = await bridge("race --bots 0 --min-drivers 99");
  const driver = new Driver(venue.drivers, { name: "Ada" });
  let hungAt;
  driver.onState = ({ tick, cars }) => (hungAt ??= cars.some((car) => car.say) ? tick : undefined);
  await page.goto(`${venue.page}#/race/code`);
  await run(
    page,
    'let states = 0;\nfunction onState() {\n  while (states++ > 0);\n  send({ type: "say", text: "now" });\n}',
  );
  await expect(page.locator("#fault")).toContainText("did not answer within 2 s. Look for an endless loop.");
  // The limit is 2 s of wall time, which is 100 ticks at 50 Hz.
  await expect.poll(() => hungAt).toBeGreaterThan(0);
  expect(driver.state.tick - hungAt).toBeGreaterThan(90);
  await expect(page.locator("iframe")).toHaveCount(0);
  expect(driver.errors).toEqual([]);
});

for (const host of ["a static host", "the bridge"]) {
  test(`shared code from ${host} reaches no storage, page or server`, async ({ page, site, bridge }) => {
    const requests = [];
    const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
    server.on("connection", (socket) => requests.push(socket.remotePort));
    await once(server, "listening");
    const target = `127.0.0.1:${server.address().port}`;
    const address = host === "the bridge" ? (await bridge("race")).page : site;
    await page.goto(address + linkTo(lessonOf({}, { Thief: ESCAPES.code(target), Hog: "for (;;) console.log(1);" })));
    await page.evaluate(() => (new BroadcastChannel("code").onmessage = () => (document.title = "reached")));
    await button(page, "Run the code").click();
    await expect(page.locator("#output p")).toHaveText(ESCAPES.names.map((name) => `Thief: ${name} is closed`));
    await expect(page.locator("#fault")).toContainText("Hog stopped. It did not answer");
    await expect(page.locator("iframe")).toHaveCount(1);
    expect([requests, await page.title()]).toEqual([[], "Botyard"]);
    // The server does notice a request.
    await fetch(`http://${target}/`);
    expect(requests).toHaveLength(1);
    server.close().closeAllConnections();
  });
}

test("the sandbox's page runs nothing unless it is sandboxed", async ({ page, site }) => {
  await page.goto(site);
  const runs = (sandbox) =>
    page.evaluate(async (sandbox) => {
      const frame = Object.assign(document.createElement("iframe"), { src: "sandbox.html" }, sandbox && { sandbox });
      await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
      frame.contentWindow.postMessage("throw 1", "*");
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
