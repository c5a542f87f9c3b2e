// One bot in a refereed game: its sandbox, and what it has printed. It trusts nothing that the bot sends.
import { LANGUAGES } from "../studio/languages.js";

const MAX_FRAMES = 32;
const MAX_FRAME_CHARS = 65_536;
const MAX_LOG_LINES = 200;
const MAX_LOG_CHARS = 500;

const asText = (/** @type {Uint8Array | undefined} */ bytes) => new TextDecoder().decode(bytes);

export class Seat {
  #bot;
  #sandbox;
  /** @type {MessagePort | undefined} */
  #port;
  /** The lots of messages that it has yet to answer. */
  #unanswered = 0;
  /** @type {string[]} */
  #lines = [];
  #fault = "";

  /**
   * Each has an interpreter that has run nothing yet.
   * @param {import("../pkg/botyard_referee_web.js").SeatedBot} bot
   * @param {AbortSignal} signal
   */
  static async open(bot, signal) {
    // Any of its modules may import NumPy.
    const sources = [...bot.files].filter(
      ([path]) => path === bot.entry || (bot.language === "python" && /\.py$/.test(path)),
    );
    const code = sources.map(([, bytes]) => asText(bytes)).join("\n");
    return new Seat(bot, await LANGUAGES[bot.language].open(code, bot.hasLibrary, signal));
  }

  /**
   * @param {import("../pkg/botyard_referee_web.js").SeatedBot} bot
   * @param {import("../studio/sandbox.js").Sandbox} sandbox
   */
  constructor(bot, sandbox) {
    this.#bot = bot;
    this.#sandbox = sandbox;
  }

  get number() {
    return this.#bot.seat;
  }

  /**
   * @param {string} hello It goes first, once the bot's code has loaded.
   * @param {(frames: string[]) => void} onFrames
   * @param {(reason?: string) => void} onStopped With a reason if the bot has broken a limit.
   */
  start(hello, onFrames, onStopped) {
    const { entry, files, hasLibrary } = this.#bot;
    const first = [hello];
    /** @type {typeof onStopped} */
    const stop = (reason) => (this.close(), onStopped(reason));
    /** As Python would print it, which the referee knows. @type {(message: string, line?: number) => void} */
    const onFault = (message, line) => {
      this.#fault = `${line ? `  File "${entry}", line ${line}\n` : ""}${message}\n`;
      stop();
    };
    this.#port = this.#sandbox.connect(onFault, { code: asText(files.get(entry)), hasLibrary, files });
    this.#port.onmessage = ({ data }) => {
      const { frames, logs } = data ?? {};
      if (Array.isArray(logs) && logs.length) this.#keepLogs(logs);
      if (frames === undefined) return;
      const fits = (/** @type {unknown} */ text) => typeof text === "string" && text.length <= MAX_FRAME_CHARS;
      if (--this.#unanswered < 0 || !Array.isArray(frames)) stop("it spoke out of turn");
      else if (frames.length > MAX_FRAMES || !frames.every(fits))
        stop(`it may send ${MAX_FRAMES} messages at a time, of 64 KiB each`);
      else onFrames([...first.splice(0), ...frames]);
    };
    this.send([]);
  }

  /** @param {string[]} messages */
  send(messages) {
    this.#unanswered += 1;
    this.#port?.postMessage(messages);
  }

  close() {
    this.#port?.close();
    this.#sandbox.remove();
  }

  /** Throws if the bot never had its chance. */
  trace() {
    if (!this.#sandbox.hasStarted && !this.#fault) throw new Error("a bot's sandbox did not load");
    return { seat: this.number, output: this.#lines.join("") + this.#fault, hasFailed: Boolean(this.#fault) };
  }

  /** @param {unknown[]} logs */
  #keepLogs(logs) {
    const lines = logs
      .slice(-MAX_LOG_LINES)
      .flatMap((line) => (Array.isArray(line) && typeof line[1] === "string" ? [line[1]] : []));
    this.#lines = [...this.#lines, ...lines.map((text) => `${text.slice(0, MAX_LOG_CHARS)}\n`)].slice(-MAX_LOG_LINES);
  }
}
