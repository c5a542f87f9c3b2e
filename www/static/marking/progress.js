// A job's games: which have a stored result, and the playing of the others, several at a time.
import { buildUrl } from "../build-url.js";
import { playGame } from "./game.js";
import { keepGame, keptGame } from "./kept.js";

/** Each holds an interpreter of about 40 MB. */
const MAX_BOTS_AT_ONCE = 8;

export class Progress {
  /** Of the games that have a result. @type {import("./kept.js").Files} */
  #files = new Map();
  /** @type {number[]} */
  #due = [];
  #replaysForfeits;
  played = 0;
  forfeits = 0;

  /**
   * @param {import("../pkg/botyard_referee_web.js").Job} job
   * @param {boolean} replaysForfeits
   */
  constructor(job, replaysForfeits) {
    this.job = job;
    this.total = job.gamesInAll();
    this.#replaysForfeits = replaysForfeits;
  }

  /** Takes the stored results, for as long as none is missing. It runs no code. */
  async catchUp() {
    for (let games; this.#due.length === 0 && (games = this.job.nextGames()).length;) {
      for (const game of games) {
        const files = await keptGame(this.job.gameId(game));
        const hasForfeit = files && this.job.enter(game, files);
        if (!files || (hasForfeit && this.#replaysForfeits)) this.#due.push(game);
        else this.#count(files, Boolean(hasForfeit));
      }
    }
  }

  /**
   * Each game is stored as it ends. After a failure or a stop, make a new one to go on.
   * @param {AbortController} stopping
   * @param {() => void} onPlayed
   */
  async playAll(stopping, onPlayed) {
    const playNext = async () => {
      for (let game; (game = this.#due.shift()) !== undefined; onPlayed()) {
        const files = await playGame(this.job, game, stopping.signal);
        await keepGame(this.job.gameId(game), files);
        this.#count(files, this.job.enter(game, files));
      }
    };
    while (this.#due.length) {
      const bots = Math.min(navigator.hardwareConcurrency, MAX_BOTS_AT_ONCE);
      const length = Math.ceil(bots / Math.max(1, this.job.bots(this.#due[0]).length));
      await Promise.all(Array.from({ length }, () => playNext().catch((error) => stopping.abort(error))));
      stopping.signal.throwIfAborted();
      await this.catchUp();
    }
  }

  /** All that the command line would write. @param {boolean} isTournament */
  async results(isTournament) {
    const response = isTournament && (await fetch(buildUrl(`viewers/${this.job.game()}.html`)));
    if (response && !response.ok) throw new Error("this site has no viewer for the show");
    const reports = this.job.report(this.#files, response ? await response.text() : "");
    return /** @type {import("./kept.js").Files} */ (new Map([...reports, ...this.#files]));
  }

  /** @type {(files: import("./kept.js").Files, hasForfeit: boolean) => void} */
  #count = (files, hasForfeit) => {
    files.forEach((bytes, path) => this.#files.set(path, bytes));
    [this.played, this.forfeits] = [this.played + 1, this.forfeits + Number(hasForfeit)];
  };
}
