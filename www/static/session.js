// One game's worker: the live game's, or for a while a lesson's own.
import { buildUrl } from "./build-url.js";
import { causeOf } from "./dom.js";
import { LinkPlate } from "./link-plate.js";
import { keepRecords, storedRecords } from "./records.js";
import { showFailure, showLostBridge } from "./stopped.js";

/** @typedef {import("./pkg/botyard_race_web.js").LinkStatus} LinkStatus */
/** @typedef {import("./bot-relay.js").BotTicket} BotTicket */
/** @typedef {{ setup: string, cast: string[], pupil: number, speed: number, paused: boolean }} Scene */
/** @typedef {{ text: string, progress: string, state: "open" | "kept" | "met" | "missed" }} Aim */
/** @typedef {{ aims: Aim[], seconds: number, passed?: boolean }} Grade */

export class Session {
  /** @type {LinkStatus | undefined} */
  status;
  /** @type {(bytes: Uint8Array) => void} */
  onFeed = () => {};
  /** @type {(status: LinkStatus) => void} */
  onStatus = () => {};
  /** @type {(part: import("./debugger/replays.js").FilePart) => void} */
  onReplayPart = () => {};
  /** The next feed is of another game. */
  onRestart = () => {};
  /** @type {(report: import("./bot-relay.js").BotReport) => void} */
  onBotReport = () => {};
  /** @type {(grade: Grade) => void} */
  onGrade = () => {};
  /** @type {(cause: string) => void} */
  onSceneRefused = () => {};
  /** Whether a bridge served this page. */
  fromBridge;
  #game;
  #module;
  #linkUrl;
  #plate;
  #worker;
  /** The bridge's game goes on unseen behind a lesson, since this page may be its host. @type {Worker | undefined} */
  #backstage;
  #staged = false;

  /**
   * @param {string} game Its name, which is also the id of its part of the page.
   * @param {WebAssembly.Module} module
   * @param {string[]} linked The games that a bridge hosts.
   */
  constructor(game, module, linked) {
    this.#game = game;
    this.#module = module;
    this.#plate = new LinkPlate(game);
    this.fromBridge = linked.length > 0;
    this.#linkUrl = linked.includes(game)
      ? new URL(`link/${game}`, location.href).href.replace(/^http/, "ws")
      : undefined;
    this.#worker = this.#startWorker({ linkUrl: this.#linkUrl, cast: [] });
    addEventListener("go-alone", () => this.send(new Uint8Array()));
    addEventListener("records-imported", () => this.#loadRecords());
  }

  /** @param {Uint8Array} command */
  send(command) {
    this.#worker.postMessage(command);
  }

  /** @param {string} text */
  notify(text) {
    this.#plate.notify(text);
  }

  /**
   * Shows a game of this page's own in place of the live one.
   * @param {Scene} scene
   * @param {BotTicket[]} cast
   */
  stage(scene, cast) {
    if (this.#linkUrl && !this.#staged) this.#backstage = this.#worker;
    else this.#worker.terminate();
    this.#staged = true;
    this.#restart({ scene, cast });
  }

  /** Returns to the live game. A bridge hands it to the new worker, as it would after a reload. */
  unstage() {
    if (!this.#staged) return;
    this.#staged = false;
    for (const worker of [this.#worker, this.#backstage]) worker?.terminate();
    this.#restart({ linkUrl: this.#linkUrl, cast: [] });
  }

  /**
   * Connects a bot to the live game.
   * @param {BotTicket & { hello: string }} ticket
   */
  join(ticket) {
    const url = this.#linkUrl && this.status?.role !== "alone" ? `${this.#linkUrl}/bot` : undefined;
    this.#worker.postMessage({ join: { ...ticket, url } }, [ticket.port]);
  }

  /** @param {number} bot */
  dismiss(bot) {
    this.#worker.postMessage({ dismiss: bot });
  }

  /** @param {{ linkUrl?: string, scene?: Scene, cast: BotTicket[] }} start */
  #restart(start) {
    this.status = undefined;
    this.#worker = this.#startWorker(start);
    this.onRestart();
  }

  /** @param {{ linkUrl?: string, scene?: Scene, cast: BotTicket[] }} start */
  #startWorker(start) {
    const worker = new Worker(buildUrl(`${this.#game}-worker.js`), { type: "module" });
    const ports = start.cast.map(({ port }) => port);
    worker.postMessage({ start: { module: this.#module, ...start } }, ports);
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if (data instanceof Uint8Array) return this.onFeed(data);
      if (data.status) this.#takeStatus(data.status);
      if (data.replayPart) this.onReplayPart(data.replayPart);
      if (data.records) keepRecords(data.records).catch((error) => this.#noRecords(error));
      if (data.botReport) this.onBotReport(data.botReport);
      if (data.grade) this.onGrade(data.grade);
      if (data.refusal) this.onSceneRefused(data.refusal);
    };
    worker.onerror = (event) => {
      // This ends its link, so that another page can take over.
      worker.terminate();
      showFailure(event.message ?? "The simulation could not be loaded.");
    };
    return worker;
  }

  /** @param {LinkStatus} status */
  #takeStatus(status) {
    this.status = status;
    this.#plate.showStatus(status);
    if (status.role === "lost") showLostBridge();
    this.#loadRecords();
    this.onStatus(status);
  }

  #loadRecords() {
    if (this.status?.role !== "alone") return;
    const worker = this.#worker;
    storedRecords().then(
      (records) => worker.postMessage({ records }),
      (error) => this.#noRecords(error),
    );
  }

  /** @param {unknown} error */
  #noRecords(error) {
    this.notify(`The browser does not store lap records: ${causeOf(error)}`);
  }
}
