// A frame with no origin, in whose worker one bot's code runs.
import { buildUrl } from "../build-url.js";
import { create } from "../dom.js";

const STACK_OVERFLOW = /Maximum call stack size exceeded|too much recursion/;
const MAX_STACK_CHARS = 10_000;

export class Sandbox {
  /** For the game's end of the bot's one channel. */
  port;
  /** Whether the program has been loaded and parsed. */
  hasStarted = false;
  #frame = create("iframe", { hidden: "hidden", sandbox: "allow-scripts", src: buildUrl("sandbox.html") });
  #listening = new AbortController();

  /**
   * @param {string} program
   * @param {(error: { message: string, lines: number[] }) => void} onError Its lines come likeliest first.
   */
  constructor(program, onError) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    this.#frame.addEventListener("load", () => this.#frame.contentWindow?.postMessage(program, "*", [port2]), {
      once: true,
    });
    const hear = (/** @type {MessageEvent} */ { source, data }) => {
      if (source !== this.#frame.contentWindow) return;
      this.hasStarted ||= Boolean(data.started);
      if (data.error) onError(explain(data.error));
    };
    addEventListener("message", hear, { signal: this.#listening.signal });
    document.body.append(this.#frame);
  }

  /**
   * @param {string} name
   * @param {number} value
   */
  tune(name, value) {
    this.#frame.contentWindow?.postMessage([name, value], "*");
  }

  /** Removing the frame stops an endless loop at once, which terminating its worker does not. */
  remove() {
    this.#listening.abort();
    this.#frame.remove();
  }
}

/** @param {{ message?: unknown, line?: unknown, stack?: unknown }} error */
function explain(error) {
  const message = String(error.message ?? "The sandbox could not start.").replace(/^Uncaught /, "");
  const calls = Array.from(
    String(error.stack)
      .slice(0, MAX_STACK_CHARS)
      .matchAll(/:(\d+):\d+\)?$/gm),
    ([, line]) => Number(line),
  );
  if (!STACK_OVERFLOW.test(message)) return { message, lines: [Number(error.line), ...calls] };
  // The stack ran out somewhere by chance, but most of it is the call that repeats.
  const count = (/** @type {number} */ line) => calls.filter((it) => it === line).length;
  return {
    message: `${message}. A function calls itself without end.`,
    lines: calls.toSorted((a, b) => count(b) - count(a)),
  };
}
