// One run of some bots' code: in a lesson's own game, or in the live one.
import { causeOf } from "../dom.js";
import { LANGUAGES } from "./languages.js";
import { PROTOCOLS } from "./protocols.js";

/** @typedef {import("./lesson.js").Bot} Bot */
/** @typedef {import("./sandbox.js").Sandbox} Sandbox */

/**
 * @typedef {object} Listener
 * @property {(bot: Bot, lines: import("../bot-relay.js").LogLine[]) => void} logs
 * @property {(bot: Bot, message: string, line?: number) => void} fault
 * @property {(bot: Bot, reason: string) => void} closed
 */

/** @typedef {{ bot: Bot, given: { code: string, hasLibrary: boolean }, sandbox: Sandbox }} Opened */

const NOT_LOADED = "Its sandbox did not load, so its code has not run. Check the connection, and reload the page.";

/** A lesson's bots have the ids from 1. Those of the live game start past any lesson's, and are never used again. */
let nextLiveId = 100;
/** A bot that is run again under its name takes its car back. @type {Map<string, string>} */
const tokens = new Map();

export class Run {
  /** @type {Map<number, { bot: Bot, sandbox: Sandbox }>} */
  #running = new Map();
  /** Those that have stopped may still have a last line to print. @type {Map<number, Bot>} */
  #bots = new Map();
  /** Their keys in `tokens`. @type {Map<number, string>} */
  #seats = new Map();
  #game;
  #listener;
  #onWelcome = () => {};
  /** Those whose code has not failed. @type {Set<Bot>} */
  #sound = new Set();
  /** Those that are open, in the order of their bots. @type {Opened[]} */
  #opened = [];
  #stopping = new AbortController();

  /**
   * @param {import("../game-page.js").GamePage} game
   * @param {Listener} listener
   */
  constructor(game, listener) {
    this.#game = game;
    this.#listener = listener;
    game.session.onBotReport = (report) => this.#hear(report);
  }

  get count() {
    return this.#running.size;
  }

  get isStopped() {
    return this.#stopping.signal.aborted;
  }

  /** Whether any bot would play on. The game may already have closed its connection. */
  get wantsToPlay() {
    return this.#sound.size > 0;
  }

  /**
   * Gets a sandbox ready for each bot. Gives false if that fails, or if the run is stopped meanwhile.
   * @param {Bot[]} bots
   * @param {boolean} hasLibrary Whether the pupil has it. Rivals always do.
   */
  async open(bots, hasLibrary) {
    const { signal } = this.#stopping;
    const open = async (/** @type {Bot} */ bot, /** @type {number} */ index) => {
      const given = { code: bot.code, hasLibrary: hasLibrary || Boolean(bot.rival) };
      try {
        const sandbox = await LANGUAGES[bot.language].open(given.code, given.hasLibrary, signal);
        if (signal.aborted) sandbox.remove();
        this.#opened[index] = { bot, given, sandbox };
      } catch (error) {
        if (signal.aborted) return;
        this.stop();
        this.#fail(bot, `Its language did not load: ${causeOf(error)}. Check the connection, and press Run again.`);
      }
    };
    await Promise.all(bots.map(open));
    return !signal.aborted;
  }

  /**
   * @param {import("../session.js").LessonSetup} lesson
   * @param {string[]} [hide] Fields that the pupil is not shown.
   */
  startLesson(lesson, hide) {
    const channels = this.#opened.map((it, index) => ({
      ...this.#start(it, index + 1),
      hide: it.bot.rival ? undefined : hide,
    }));
    this.#game.session.startLesson(lesson, channels);
  }

  /** @param {() => void} onJoined */
  join(onJoined) {
    let awaited = this.#opened.length;
    this.#onWelcome = () => void (--awaited === 0 && onJoined());
    for (const [index, opened] of this.#opened.entries()) {
      const [{ name }, id] = [opened.bot, nextLiveId++];
      const seat = `${this.#game.name} ${index} ${name}`;
      const hello = JSON.stringify({ ...this.#protocol.hello, name, token: tokens.get(seat) });
      this.#seats.set(id, seat);
      this.#game.session.join({ ...this.#start(opened, id), hello });
    }
  }

  /**
   * @param {Bot} bot
   * @param {string} name
   * @param {number} value
   */
  tune(bot, name, value) {
    for (const running of this.#running.values()) if (running.bot === bot) running.sandbox.tune(name, value);
  }

  stop() {
    this.#stopping.abort();
    this.#opened.splice(0).forEach(({ sandbox }) => sandbox.remove());
    for (const id of this.#running.keys()) this.#end(id);
    this.#bots.clear();
    this.#sound.clear();
  }

  get #protocol() {
    return PROTOCOLS[/** @type {import("./protocols.js").GameName} */ (this.#game.name)];
  }

  /**
   * @param {Opened} opened
   * @param {number} id
   */
  #start({ bot, given, sandbox }, id) {
    const port = sandbox.connect((message, line) => {
      this.#end(id);
      this.#fail(bot, message, line);
    }, given);
    this.#running.set(id, { bot, sandbox });
    this.#bots.set(id, bot);
    this.#sound.add(bot);
    return { id, port, parting: this.#protocol.parting };
  }

  /** @type {Listener["fault"]} */
  #fail(bot, message, line) {
    this.#sound.delete(bot);
    this.#listener.fault(bot, message, line);
  }

  /** @param {number} id */
  #end(id) {
    this.#running.get(id)?.sandbox.remove();
    this.#game.session.dismiss(id);
    return this.#running.delete(id);
  }

  /** @param {import("../bot-relay.js").BotReport} report */
  #hear({ bot: id, logs, token, fault, closed }) {
    const bot = this.#bots.get(id);
    if (!bot) return;
    if (logs?.length && !bot.rival) this.#listener.logs(bot, logs);
    const seat = this.#seats.get(id);
    if (token && seat) tokens.set(seat, token);
    if (token !== undefined) this.#onWelcome();
    const hasStarted = this.#running.get(id)?.sandbox.hasStarted;
    if (fault && this.#end(id)) this.#fail(bot, hasStarted ? fault : NOT_LOADED);
    if (closed && this.#end(id)) this.#listener.closed(bot, closed);
  }
}
