// The rate and the latency while the hosting tab is hidden in a real window. Playwright would turn
// Chromium's throttling off and keep the page visible, so this starts the browser itself.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { Driver, findChromium, launchOptions, startBridge } from "../tests/product.js";
import { judge, measure } from "./measure.js";

// Chromium's hardest throttling begins after five.
const HIDDEN_MINUTES = 6;

const bridge = await startBridge("race --laps 99", { profile: "release" });
const profile = join(bridge.dataDir, "chromium");
const asRoot = process.getuid() === 0 ? ["--no-sandbox"] : [];
const flags = [...launchOptions.args, ...asRoot, "--remote-debugging-port=0", `--user-data-dir=${profile}`];
const browser = spawn(findChromium({ withWindow: true }), [...flags, bridge.page], { stdio: "ignore" });
const driver = new Driver(bridge.drivers, { name: "prompt" });
await new Promise((hosted) => (driver.onState = hosted));

const tools = `http://127.0.0.1:${parseInt(readFileSync(join(profile, "DevToolsActivePort"), "utf8"))}/json`;
await fetch(`${tools}/new?about:blank`, { method: "PUT" });
await sleep(2000);
const read = measure([driver]);
await sleep(HIDDEN_MINUTES * 60_000);
const figures = read();

// Only now, since an attached debugger could lift the throttling.
const tab = (await (await fetch(tools)).json()).find(({ url }) => url === bridge.page);
const debug = new WebSocket(tab.webSocketDebuggerUrl);
await once(debug, "open");
debug.send(JSON.stringify({ id: 1, method: "Runtime.evaluate", params: { expression: "document.visibilityState" } }));
const visibility = JSON.parse((await once(debug, "message"))[0]).result.result.value;
debug.send(JSON.stringify({ id: 2, method: "Browser.close" }));
await once(browser, "exit");
await bridge.stop();

console.table({ [`${HIDDEN_MINUTES} minutes`]: figures });
judge("the tab was hidden", visibility === "hidden");
judge("50.0 Hz", figures["ticks a second"].toFixed(1) === "50.0");
judge("latency 1 on 99% of ticks", figures["latency 1 (%)"] >= 99);
