// A frame with no origin, in whose worker one bot's code runs.
import { buildUrl } from "../build-url.js";
import { create } from "../dom.js";

export class Sandbox {
  /** For the game's end of the bot's one channel. */
  port;
  #frame = create("iframe", { hidden: "hidden", sandbox: "allow-scripts", src: buildUrl("sandbox.html") });
  #listening = new AbortController();

  /**
   * @param {string} program
   * @param {(error: { message: string, line: number, isSyntaxError: boolean }) => void} onError
   */
  constructor(program, onError) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    this.#frame.addEventListener("load", () => this.#frame.contentWindow?.postMessage(program, "*", [port2]), {
      once: true,
    });
    const hear = (/** @type {MessageEvent} */ { source, data }) => {
      if (source !== this.#frame.contentWindow) return;
      const message = String(data.message ?? "The sandbox could not start.").replace(/^Uncaught /, "");
      onError({ message, line: Number(data.line), isSyntaxError: !data.started });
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
