// One run of some bots' code: in a lesson's own game, or in the live one.
import { PROTOCOLS, sandboxProgram } from "./program.js";
import { Sandbox } from "./sandbox.js";

/** @typedef {import("./lesson.js").Bot} Bot */

/**
 * @typedef {object} Listener
 * @property {(bot: Bot, lines: import("../bot-relay.js").LogLine[]) => void} logs
 * @property {(bot: Bot, message: string, line?: number) => void} fault
 * @property {(bot: Bot, reason: string) => void} closed
 */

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

  /** Whether any bot would play on. The game may already have closed its connection. */
  get wantsToPlay() {
    return this.#sound.size > 0;
  }

  /**
   * @param {import("../session.js").LessonSetup} lesson
   * @param {Bot[]} bots
   * @param {string[]} [hide] Fields that the pupil is not shown.
   */
  startLesson(lesson, bots, hide) {
    const channels = bots.map((bot, index) => ({ ...this.#start(bot, index + 1), hide: bot.rival ? undefined : hide }));
    this.#game.session.startLesson(lesson, channels);
  }

  /**
   * @param {Bot[]} bots
   * @param {() => void} onJoined
   */
  join(bots, onJoined) {
    let awaited = bots.length;
    this.#onWelcome = () => void (--awaited === 0 && onJoined());
    for (const [index, bot] of bots.entries()) {
      const seat = `${this.#game.name} ${index} ${bot.name}`;
      const hello = JSON.stringify({ ...this.#protocol.hello, name: bot.name, token: tokens.get(seat) });
      this.#seats.set(nextLiveId, seat);
      this.#game.session.join({ ...this.#start(bot, nextLiveId++), hello });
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
    for (const id of this.#running.keys()) this.#end(id);
    this.#bots.clear();
    this.#sound.clear();
  }

  get #protocol() {
    return PROTOCOLS[/** @type {import("./program.js").GameName} */ (this.#game.name)];
  }

  /**
   * @param {Bot} bot
   * @param {number} id
   */
  #start(bot, id) {
    const program = sandboxProgram(/** @type {import("./program.js").GameName} */ (this.#game.name), bot.code);
    const lines = bot.code.split("\n").length;
    const sandbox = new Sandbox(program, ({ message, lines: places }) => {
      this.#end(id);
      // Past the last line is Botyard's own code. A syntax error there is of something that the bot left open.
      if (places[0] > lines && !sandbox.hasStarted) {
        this.#fail(bot, "SyntaxError: a bracket, a quote or a comment has no partner.", lines);
      } else {
        this.#fail(
          bot,
          message,
          places.find((line) => line >= 1 && line <= lines),
        );
      }
    });
    this.#running.set(id, { bot, sandbox });
    this.#bots.set(id, bot);
    this.#sound.add(bot);
    return { id, port: sandbox.port, parting: this.#protocol.parting };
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
