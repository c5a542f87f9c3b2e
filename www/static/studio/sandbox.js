// A frame with no origin, in whose worker one bot's code runs.
import { buildUrl } from "../build-url.js";
import { create } from "../dom.js";

const STACK_OVERFLOW = /Maximum call stack size exceeded|too much recursion/;
const LEFT_OPEN = "SyntaxError: a bracket, a quote or a comment has no partner.";
const MAX_STACK_CHARS = 10_000;
const LOAD_LIMIT_MS = 20_000;

/** @typedef {{ message: string, lines: number[] }} Fault Its lines come likeliest first. */

export class Sandbox {
  /** Whether the program has been loaded and parsed. */
  hasStarted = false;
  #frame = create("iframe", { hidden: "hidden", sandbox: "allow-scripts", src: buildUrl("sandbox.html") });
  #listening = new AbortController();
  #loaded = new Promise((resolve) => (this.#frame.onload = resolve));
  #onReady = () => {};
  /** @type {(fault: Fault) => void} */
  #onFault = () => {};

  /**
   * @param {string} program
   * @param {WorkerType} type
   */
  constructor(program, type) {
    const hear = (/** @type {MessageEvent} */ { source, data }) => {
      if (source !== this.#frame.contentWindow) return;
      this.hasStarted ||= Boolean(data.started);
      if (data.ready) this.#onReady();
      if (data.error) this.#onFault(explain(data.error));
    };
    addEventListener("message", hear, { signal: this.#listening.signal });
    document.body.append(this.#frame);
    this.#post({ program, type });
  }

  /**
   * Hands the program files, and waits until it has set itself up with them.
   * @param {Record<string, ArrayBuffer>} files
   * @returns {Promise<void>}
   */
  install(files) {
    return new Promise((resolve, reject) => {
      [this.#onReady, this.#onFault] = [resolve, ({ message }) => reject(new Error(message))];
      setTimeout(() => this.hasStarted || reject(new Error("its sandbox did not load")), LOAD_LIMIT_MS);
      this.#post({ files });
    });
  }

  /**
   * Returns the game's end of the bot's one channel.
   * @param {(message: string, line?: number) => void} onFault
   * @param {{ code: string, hasLibrary: boolean, files?: Map<string, Uint8Array> }} given The files lie beside the code.
   */
  connect(onFault, given) {
    const [{ port1, port2 }, lastLine] = [new MessageChannel(), given.code.split("\n").length];
    this.#onFault = ({ message, lines }) => {
      // Past the last line is Botyard's own code. A syntax error there is of something that the bot left open.
      if (lines[0] > lastLine && !this.hasStarted) return onFault(LEFT_OPEN, lastLine);
      const ownLine = lines.find((line) => line >= 1 && line <= lastLine);
      onFault(message, ownLine);
    };
    this.#post(given, [port2]);
    return port1;
  }

  /**
   * @param {string} name
   * @param {number} value
   */
  tune(name, value) {
    this.#post([name, value]);
  }

  /** Removing the frame stops an endless loop at once, which terminating its worker does not. */
  remove() {
    this.#listening.abort();
    this.#frame.remove();
  }

  /** @type {(message: object, ports?: MessagePort[]) => void} */
  #post = (message, ports) => void this.#loaded.then(() => this.#frame.contentWindow?.postMessage(message, "*", ports));
}

/** @param {{ message?: unknown, lines?: unknown[], stack?: unknown }} error */
function explain(error) {
  const message = String(error.message ?? "The sandbox could not start.").replace(/^Uncaught /, "");
  const calls = Array.from(
    String(error.stack)
      .slice(0, MAX_STACK_CHARS)
      .matchAll(/:(\d+):\d+\)?$/gm),
    ([, line]) => Number(line),
  );
  if (!STACK_OVERFLOW.test(message)) return { message, lines: [Number(error.lines?.[0]), ...calls] };
  // The stack ran out somewhere by chance, but most of it is the call that repeats.
  const count = (/** @type {number} */ line) => calls.filter((it) => it === line).length;
  return {
    message: `${message}. A function calls itself without end.`,
    lines: calls.toSorted((a, b) => count(b) - count(a)),
  };
}
