// Grades a bot on a lesson in Node, at full speed. The wasm, the worker's script, the relay and the bot's runtime
// are the page's own, and only the browser's threads are stood in for. Python runs in CPython, which starts sooner than
// Pyodide.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { runInNewContext } from "node:vm";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

const PKG = "target/page/pkg";
const modules = {};

/**
 * Resolves with the final grade, or with the first report of a refusal or a stopped bot.
 */
export async function grade({ game, setup, bots }) {
  const [{ sandboxProgram }, { setupForGame }] = await Promise.all(
    ["program", "lesson"].map((name) => import(`../static/studio/${name}.js`)),
  );
  const programs = bots.map(({ code, language, rival }) => {
    const hasLibrary = rival || setup.library !== false;
    return language === "js" ? sandboxProgram(code, hasLibrary) : { code, hasLibrary };
  });
  const module = (modules[game] ??= new WebAssembly.Module(readFileSync(`${PKG}/botyard_${game}_web_bg.wasm`)));
  const worker = new Worker(new URL(import.meta.url), {
    workerData: { game, json: setupForGame(setup), hide: setup.hide, bots, programs, module },
  });
  try {
    return (await once(worker, "message"))[0];
  } finally {
    await worker.terminate();
  }
}

/** The globals by which a worker hears messages, and a way to send it one. */
function messageScope() {
  const target = new EventTarget();
  const globals = {
    addEventListener: target.addEventListener.bind(target),
    removeEventListener: target.removeEventListener.bind(target),
  };
  return [globals, (fields) => target.dispatchEvent(Object.assign(new Event("message"), fields))];
}

const PYTHON_BOT = `
import json, sys
from botlib.sandboxed import SandboxedBot
frames, out, sys.stdout = [], sys.stdout, sys.stderr
bot = SandboxedBot(sys.argv[1], frames.append, sys.argv[2] == "true")
fault = bot.load()
for line in sys.stdin:
    for text in json.loads(line):
        fault = fault or bot.answer(text)
    print(json.dumps({"frames": frames, "logs": [], "fault": fault}), file=out, flush=True)
    frames.clear()
`;

function startPython({ code, hasLibrary }) {
  const { port1, port2 } = new MessageChannel();
  const options = { cwd: "python", stdio: ["pipe", "pipe", "ignore"] };
  const python = spawn("python3", ["-B", "-c", PYTHON_BOT, code, String(hasLibrary)], options);
  port2.onmessage = ({ data }) => python.stdin.write(`${JSON.stringify(data)}\n`);
  createInterface({ input: python.stdout }).on("line", (line) => {
    const answer = JSON.parse(line);
    if (answer.fault) parentPort.postMessage({ failure: answer.fault });
    else port2.postMessage(answer);
  });
  return port1;
}

function startBot(program) {
  if (typeof program !== "string") return startPython(program);
  const [[globals, send], { port1, port2 }] = [messageScope(), new MessageChannel()];
  runInNewContext(program, { ...globals, console: {}, postMessage() {} });
  send({ ports: [port2] });
  return port1;
}

async function play({ game, json, hide, bots, programs, module }) {
  const [globals, send] = messageScope();
  Object.assign(globalThis, globals, {
    postMessage({ grade, refusal, botReport }) {
      if (grade?.passed !== undefined) parentPort.postMessage(grade);
      if (refusal || botReport?.fault) parentPort.postMessage({ failure: refusal ?? botReport.fault });
    },
  });
  const { serve } = await import("../static/worker.js");
  const bindings = readFileSync(`${PKG}/botyard_${game}_web.js`, "utf8");
  // From its text, because outside this package Node would take the file for CommonJS.
  serve(await import(`data:text/javascript,${encodeURIComponent(bindings)}`));
  const channels = bots.map(({ rival }, n) => ({
    id: n + 1,
    port: startBot(programs[n]),
    hide: rival ? undefined : hide,
  }));
  const pupil = bots.findIndex(({ rival }) => !rival);
  const lesson = {
    json,
    bots: bots.map(({ name }) => name),
    pupil,
    speed: Infinity,
    paused: false,
  };
  send({ data: { start: { module, lesson, channels } } });
}

if (!isMainThread && workerData?.programs) await play(workerData);
