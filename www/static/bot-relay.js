// Stands between a game and one sandboxed bot, and trusts nothing that the bot sends. It runs in the game's worker.

/**
 * @typedef {object} BotChannel
 * @property {number} id
 * @property {MessagePort} port
 * @property {string} [parting] A last message, for when the bot stops.
 * @property {string[]} [hide] Fields that the bot is not shown.
 */

/** @typedef {[level: string, text: string, times: number]} LogLine */

/**
 * @typedef {object} BotReport
 * @property {number} bot
 * @property {LogLine[]} [logs]
 * @property {string} [token] From `welcome`; empty in laser tag.
 * @property {string} [fault] Why the relay stopped the bot.
 * @property {string} [closed] Why the game closed its connection.
 */

const ANSWER_LIMIT_MS = 2000;
/** The first answer waits for the sandbox to load. */
const FIRST_ANSWER_LIMIT_MS = 6000;
const WATCHDOG_BEAT_MS = 250;
const MAX_FRAMES = 32;
const MAX_FRAME_CHARS = 65_536;
const MAX_LOG_LINES = 50;
const MAX_LOG_CHARS = 500;
const LOG_INTERVAL_MS = 150;
/** Of the messages that carry lines ahead of an answer. The runtime sends far fewer. */
const MAX_PRINTS = 1000;

export class BotRelay {
  #channel;
  #socket;
  /** The bot gets these when it has answered the last lot. @type {{ kind: string, text: string }[]} */
  #waiting = [];
  /** Runs while an answer is due. @type {ReturnType<typeof setInterval> | undefined} */
  #watchdog;
  #welcomed = false;
  #limitMs = FIRST_ANSWER_LIMIT_MS;
  /** @type {LogLine[]} */
  #logs = [];
  /** Since the last question. */
  #prints = 0;

  /**
   * @param {BotChannel} channel
   * @param {{ send: (text: string) => void, close: () => void }} socket
   */
  constructor(channel, socket) {
    this.#channel = channel;
    this.#socket = socket;
    channel.port.onmessage = ({ data }) => this.#hear(data);
    // An empty lot, so that a loop at the top of the code is caught before any game begins.
    this.#ask([]);
  }

  /**
   * @param {"newest" | "reliable" | "close"} kind
   * @param {string} text
   */
  deliver(kind, text) {
    if (!this.#welcomed && kind === "reliable") this.#watchForWelcome(JSON.parse(text));
    if (kind === "newest") this.#waiting = this.#waiting.filter((message) => message.kind !== kind);
    this.#waiting.push({ kind, text });
    // Later, so that a tick's state and its events go together, and the game is not called back.
    queueMicrotask(() => this.#forward());
  }

  /** @param {Omit<BotReport, "bot">} [why] */
  end(why) {
    const { port, parting } = this.#channel;
    if (!port.onmessage) return;
    port.onmessage = null;
    port.close();
    clearInterval(this.#watchdog);
    if (parting) this.#socket.send(parting);
    this.#socket.close();
    this.#report({ logs: this.#logs.splice(0), ...why });
  }

  /** @param {{ type: string, token?: string }} message */
  #watchForWelcome({ type, token = "" }) {
    this.#welcomed = type === "welcome";
    if (this.#welcomed) this.#report({ token });
  }

  #forward() {
    if (this.#watchdog || this.#waiting.length === 0) return;
    if (this.#waiting[0].kind === "close") return this.end({ closed: this.#waiting[0].text });
    const messages = this.#waiting.filter(({ kind }) => kind !== "close");
    this.#waiting = this.#waiting.filter(({ kind }) => kind === "close");
    this.#ask(messages.map(({ text }) => this.#censored(text)));
  }

  /** @param {string[]} texts */
  #ask(texts) {
    const fault = `It did not answer within ${this.#limitMs / 1000} s. Look for an endless loop.`;
    // Counted in beats, so that a computer's sleep counts as one.
    let beats = this.#limitMs / WATCHDOG_BEAT_MS;
    this.#watchdog = setInterval(() => --beats > 0 || this.end({ fault }), WATCHDOG_BEAT_MS);
    this.#prints = 0;
    this.#channel.port.postMessage(texts);
  }

  /** @param {{ frames?: unknown, logs?: unknown } | null} answer */
  #hear(answer) {
    const { frames, logs } = answer ?? {};
    if (frames === undefined && Array.isArray(logs) && ++this.#prints <= MAX_PRINTS) return this.#keepLogs(logs);
    if (!this.#watchdog || !Array.isArray(frames) || !Array.isArray(logs)) {
      return this.end({ fault: "It spoke out of turn." });
    }
    clearInterval(this.#watchdog);
    [this.#watchdog, this.#limitMs] = [undefined, ANSWER_LIMIT_MS];
    this.#keepLogs(logs);
    if (
      frames.length > MAX_FRAMES ||
      frames.some((text) => typeof text !== "string" || text.length > MAX_FRAME_CHARS)
    ) {
      return this.end({ fault: `It may send ${MAX_FRAMES} messages at a time, of 64 KiB each.` });
    }
    for (const text of frames) this.#socket.send(text);
    this.#forward();
  }

  /** @param {unknown[]} logs */
  #keepLogs(logs) {
    const lines = logs.slice(-MAX_LOG_LINES).filter((line) => Array.isArray(line) && typeof line[1] === "string");
    if (lines.length === 0) return;
    if (this.#logs.length === 0) setTimeout(() => this.#report({ logs: this.#logs.splice(0) }), LOG_INTERVAL_MS);
    for (const [given, whole, count] of /** @type {[unknown, string, unknown][]} */ (lines)) {
      const [level, text, last] = [given === "warn" ? given : "log", whole.slice(0, MAX_LOG_CHARS), this.#logs.at(-1)];
      const times = Number.isSafeInteger(count) ? Math.max(1, Number(count)) : 1;
      if (last?.[0] === level && last[1] === text) last[2] += times;
      else this.#logs.push([level, text, times]);
    }
    this.#logs = this.#logs.slice(-MAX_LOG_LINES);
  }

  /** @param {string} text */
  #censored(text) {
    const { hide } = this.#channel;
    return hide ? JSON.stringify(JSON.parse(text), (key, value) => (hide.includes(key) ? undefined : value)) : text;
  }

  /** @param {Omit<BotReport, "bot">} report */
  #report(report) {
    postMessage({ botReport: { bot: this.#channel.id, ...report } });
  }
}
