// Starts the product and bots for it on free loopback ports. The tests and the benchmarks share this.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { WebSocket } from "ws";

/** The path of the first of these programs that is installed, or else an empty text. */
export const findProgram = (names) =>
  execFileSync("sh", ["-c", `${names.map((name) => `command -v ${name} || `).join("")}true`], {
    encoding: "utf8",
  }).trim();

/** The headless shell is quicker where it is installed, since it draws no interface of its own. */
export const findChromium = ({ withWindow = false } = {}) =>
  process.env.CHROMIUM ??
  findProgram([...(withWindow ? [] : ["chromium-headless-shell"]), "chromium", "chromium-browser", "google-chrome"]);

export const launchOptions = {
  executablePath: findChromium(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
};
if (!launchOptions.executablePath) throw new Error("Chromium was not found. Install it, or set CHROMIUM to its path.");

/**
 * `args` is a command line without ports, or empty for both games. `profile` picks the build, and `keepIn` is a data
 * folder that outlives the bridge.
 */
export async function startBridge(args, { profile = "debug", pagePort = 0, keepIn } = {}) {
  const dataDir = keepIn ?? mkdtempSync(join(tmpdir(), "botyard-"));
  const flags = [
    ...(args ? `${args} --port 0` : "--race-port 0 --tag-port 0").split(" "),
    "--page-port",
    pagePort,
    "--no-open",
    "--data-dir",
    dataDir,
  ];
  const child = spawn(`target/${profile}/botyard`, flags, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const lines = createInterface({ input: child.stdout });
  const bridge = {
    pid: child.pid,
    dataDir,
    async stop() {
      child.kill("SIGINT");
      await exited;
      if (!keepIn) rmSync(dataDir, { recursive: true, force: true });
    },
  };
  await new Promise((ready, failed) => {
    exited.then(() => failed(new Error("The bridge did not start")));
    lines.on("line", (line) => {
      bridge.page ??= line.match(/^Page: +(\S+)/)?.[1];
      bridge.drivers ??= line.match(/^Drivers: +(\S+)/)?.[1];
      bridge.agents ??= line.match(/^Agents: +(\S+)/)?.[1];
      if (line.startsWith("The simulation runs")) ready();
    });
  });
  return bridge;
}

/** Serves the static site under a sub-path, with no header but the types that every host knows. */
export async function serveSite(folder) {
  const root = folder ?? mkdtempSync(join(tmpdir(), "botyard-site-"));
  if (!folder) execFileSync("target/debug/botyard", ["site", root]);
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://site").pathname.replace(/\/$/, "/index.html");
    const file = path.startsWith("/a/class/") && (await readFile(join(root, path.slice(9))).catch(() => {}));
    response.writeHead(file ? 200 : 404, { "content-type": types[extname(path)] ?? "application/octet-stream" });
    response.end(file || "");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    address: `http://127.0.0.1:${server.address().port}/a/class/`,
    stop() {
      server.close().closeAllConnections();
      if (!folder) rmSync(root, { recursive: true });
    },
  };
}

/** Runs `driver.py` or the like, and resolves `exited` with its exit code. */
export function startStarter(file, server, name) {
  // Without its own WebSocket, any Node runs a starter as Node 20 does.
  const [program, ...flags] = file.endsWith(".py")
    ? ["target/venv/bin/python"]
    : [process.execPath, "--no-experimental-websocket"];
  // A copy beside the ws package, as someone on Node 20 would have it.
  const folder = mkdtempSync(join(tmpdir(), "botyard-starter-"));
  copyFileSync(resolve("examples", file), join(folder, basename(file)));
  symlinkSync(resolve("www/node_modules"), join(folder, "node_modules"));
  const child = spawn(program, [...flags, join(folder, basename(file)), "--server", server, "--name", name], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  child.once("exit", () => rmSync(folder, { recursive: true }));
  return { exited: once(child, "exit").then(([code]) => code), stop: () => child.kill() };
}

/** A driver that answers each state at once, and follows the centerline at `speed`. */
export class Driver {
  events = [];
  errors = [];
  onState = () => {};
  parse = JSON.parse;

  constructor(address, hello, speed = 20) {
    this.socket = new WebSocket(address);
    this.closed = new Promise((resolve) =>
      this.socket.on("close", (code, reason) => resolve({ code, reason: String(reason) })),
    );
    this.socket.on("error", (error) => this.errors.push(error.message));
    this.socket.on("open", () => this.send({ type: "hello", ...hello }));
    this.socket.on("message", (data) => {
      const message = this.parse(data);
      if (message.type === "welcome") this.welcome = message;
      if (message.type === "event") this.events.push(message);
      if (message.type === "error") this.errors.push(message.message);
      if (message.type !== "state") return;
      if (message.you) this.send({ type: "control", tick: message.tick, ...this.#drive(message.you, speed) });
      this.state = message;
      this.onState(message);
    });
  }

  send(message) {
    this.socket.send(JSON.stringify(message));
  }

  /** The built-in circuits have a point every 2.5 m. */
  #drive(you, speed) {
    const { centerline, startFinish } = this.welcome.track;
    const [x, y] = centerline[(startFinish + Math.round(you.s / 2.5) + 5) % centerline.length];
    const bearing = Math.atan2(y - you.pos[1], x - you.pos[0]) - you.heading;
    return { throttle: speed - you.speed, brake: you.speed - speed, steer: 0.75 * Math.sin(bearing) };
  }
}

/** An agent that buys nothing, and answers each tick at once with `command` for every living robot. */
export class Agent {
  /** Returning false leaves the tick unanswered. */
  onTick = () => {};

  constructor(address, name, command = {}) {
    this.socket = new WebSocket(address);
    this.closed = once(this.socket, "close");
    const send = (message) => this.socket.send(JSON.stringify(message));
    this.socket.on("open", () => send({ type: "register", name }));
    this.socket.on("message", (data) => {
      const message = (this.last = JSON.parse(data));
      if (message.type === "buy_phase") send({ type: "buy", orders: [] });
      if (message.type !== "tick") return;
      const alive = (this.sensors = message.sensors).robots.filter((robot) => robot.alive);
      if (this.onTick(data) === false) return;
      send({ type: "commands", commands: alive.map(({ robotId }) => ({ robotId, ...command })) });
    });
  }
}

/** The address of a game's wasm bindings, as this page has imported them. */
export const bindingsUrl = (page, game) =>
  page.evaluate((game) => new URL(`pkg/botyard_${game}_web.js`, document.querySelector("script").src).href, game);

/** Calls a function of a game's wasm in the page. */
export const callWasm = async (page, game, name) =>
  page.evaluate(async ([url, name]) => (await import(url))[name](), [await bindingsUrl(page, game), name]);

/** Drops a file on a page, as a person would from a folder. `bytes` is a string or a Buffer. */
export const dropFile = (page, name, bytes, type = "") => dropFiles(page, [[name, bytes, type]]);

/** Each file is its name, its content and perhaps its type. */
export async function dropFiles(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, base64, type] of files) {
        transfer.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name, { type }));
      }
      return transfer;
    },
    files.map(([name, bytes, type = ""]) => [name, Buffer.from(bytes).toString("base64"), type]),
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}
