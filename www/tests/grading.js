// Grades a bot on a lesson in Node, at full speed. The wasm, the worker's script, the relay and the bot's runtime
// are the page's own, and only the browser's threads are stood in for.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

const PKG = "target/page/pkg";
const modules = {};

/**
 * Resolves with the final grade, or with the first report of a refusal or a stopped bot.
 * `programs` are from `sandboxProgram`, one for each of the lesson's bots.
 */
export async function grade({ game, setup, bots }, programs) {
  const module = (modules[game] ??= new WebAssembly.Module(readFileSync(`${PKG}/botyard_${game}_web_bg.wasm`)));
  const worker = new Worker(new URL(import.meta.url), { workerData: { game, setup, bots, programs, module } });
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

function startBot(program) {
  const [[globals, send], { port1, port2 }] = [messageScope(), new MessageChannel()];
  runInNewContext(program, { ...globals, console: {}, postMessage() {} });
  send({ ports: [port2] });
  return port1;
}

async function play({ game, setup: { hide, ...setup }, bots, programs, module }) {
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
    json: JSON.stringify(setup),
    bots: bots.map(({ name }) => name),
    pupil,
    speed: Infinity,
    paused: false,
  };
  send({ data: { start: { module, lesson, channels } } });
}

if (!isMainThread && workerData?.programs) await play(workerData);
