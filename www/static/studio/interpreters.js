// Python's interpreters, each in a sandbox of its own. Fresh ones are kept ready, and none is ever used twice.
import { buildUrl } from "../build-url.js";
import { runPython } from "./python-worker.js";
import { runInSandbox } from "./runtime.js";
import { Sandbox } from "./sandbox.js";

/** @typedef {"python" | "numpy"} Part */
/** @typedef {{ sandbox: Sandbox, parts: Part[], ready: Promise<unknown> }} Interpreter */

/** Each holds about 40 MB. */
const MAX_SPARES = 3;

/** Fires "progress" with a text and a share from 0 to 1, or with nothing once all is ready. */
export const loading = new EventTarget();
/** @type {Partial<Record<Part, Promise<Record<string, ArrayBuffer>>>>} */
const fetched = {};
/** @type {Interpreter[]} */
const spares = [];

/** @param {{ text: string, share?: number }} [detail] */
const report = (detail) => loading.dispatchEvent(new CustomEvent("progress", { detail }));

/** @param {string} name */
export async function fetchFile(name) {
  const response = await fetch(buildUrl(`python/${name}`));
  if (!response.ok) throw new Error(`this site has no ${name}`);
  return response;
}

/** @param {Part} part */
async function fetchPart(part) {
  /** @type {Record<string, number>} */
  const sizes = (await (await fetchFile("parts.json")).json())[part];
  const [total, text] = [Object.values(sizes).reduce((a, b) => a + b), part === "numpy" ? "NumPy" : "Python"];
  let [bytes, hasFailed] = [0, false];
  const read = async (/** @type {string} */ name) => {
    const counting = new TransformStream({
      transform(chunk, out) {
        if (!hasFailed) report({ text: `Loading ${text}…`, share: (bytes += chunk.length) / total });
        out.enqueue(chunk);
      },
    });
    return [name, await new Response((await fetchFile(name)).body?.pipeThrough(counting)).arrayBuffer()];
  };
  const reading = Promise.all(Object.keys(sizes).map(read));
  reading.catch(() => (hasFailed = true));
  return Object.fromEntries(await reading);
}

/**
 * @param {Interpreter} interpreter
 * @param {Part[]} parts
 */
function equip(interpreter, parts) {
  for (const part of parts.filter((part) => !interpreter.parts.includes(part))) {
    const files = (fetched[part] ??= fetchPart(part));
    // A later Run tries again.
    files.catch(() => delete fetched[part]);
    interpreter.parts.push(part);
    interpreter.ready = Promise.all([files, interpreter.ready]).then(([files]) => interpreter.sandbox.install(files));
  }
  interpreter.ready.catch(() => {
    interpreter.sandbox.remove();
    if (spares.includes(interpreter)) spares.splice(spares.indexOf(interpreter), 1);
  });
  return interpreter;
}

/** @returns {Interpreter} */
const fresh = () => ({
  sandbox: new Sandbox(`(${runPython})(${runInSandbox});`, "module"),
  parts: [],
  ready: Promise.resolve(),
});

/** @type {(code: string) => Part[]} */
const partsFor = (code) => (/^[^#\n]*\b(import|from)\b[^#\n]*\bnumpy\b/m.test(code) ? ["python", "numpy"] : ["python"]);

/**
 * Gets an interpreter ready for each of these programs.
 * @param {string[]} codes
 */
export function prepareFor(codes) {
  const wanted = codes.slice(0, MAX_SPARES).map((code, index) => equip((spares[index] ??= fresh()), partsFor(code)));
  if (wanted.length) Promise.allSettled(wanted.map(({ ready }) => ready)).then(() => report());
}

/**
 * A sandbox that has run no code yet. If the signal says that it is no longer wanted, the next run gets it.
 * @param {string} code
 * @param {AbortSignal} signal
 */
export async function takeInterpreter(code, signal) {
  const interpreter = equip(spares.shift() ?? fresh(), partsFor(code));
  const giveBack = () => spares.unshift(interpreter);
  signal.addEventListener("abort", giveBack);
  try {
    await interpreter.ready;
    signal.throwIfAborted();
    return interpreter.sandbox;
  } finally {
    signal.removeEventListener("abort", giveBack);
  }
}
