// One game's worker: the live game's, or for a while a lesson's own.
import { buildUrl } from "./build-url.js";
import { causeOf } from "./dom.js";
import { LinkStatusView } from "./link-status.js";
import { keepRecords, storedRecords } from "./records.js";
import { showFailure, showLostBridge } from "./stopped.js";

/** @typedef {import("./pkg/botyard_race_web.js").LinkStatus} LinkStatus */
/** @typedef {import("./bot-relay.js").BotChannel} BotChannel */
/** @typedef {{ json: string, bots: string[], pupil: number, speed: number, paused: boolean }} LessonSetup */
/** @typedef {{ source: number, first: boolean, last: boolean, bytes: Uint8Array<ArrayBuffer> }} FilePart */
/** @typedef {{ text: string, progress: string, state: "open" | "kept" | "met" | "missed" }} Aim */
/** @typedef {{ aims: Aim[], seconds: number, passed?: boolean }} Grade */

/** A worker that has failed needs a moment to tell the bridge which message was the cause. */
const LAST_WORDS_MS = 1000;

/** It fires "restart" when the next feed is of another game. */
export class Session extends EventTarget {
  /** @type {LinkStatus | undefined} */
  status;
  /** @type {(bytes: Uint8Array) => void} */
  onFeed = () => {};
  /** @type {(status: LinkStatus) => void} */
  onStatus = () => {};
  /** @type {(part: FilePart) => void} */
  onReplayPart = () => {};
  /** A new setup has closed every bot's connection, and they may join again. */
  onSetupClosedBots = () => {};
  /** @type {(report: import("./bot-relay.js").BotReport) => void} */
  onBotReport = () => {};
  /** @type {(grade: Grade) => void} */
  onGrade = () => {};
  /** @type {(cause: string) => void} */
  onLessonRefused = () => {};
  /** Whether a bridge served this page. */
  fromBridge;
  #game;
  #module;
  #linkUrl;
  #statusView;
  #worker;
  /** The bridge's game goes on unseen behind a lesson, since this page may be its host. @type {Worker | undefined} */
  #liveWorker;
  #inLesson = false;

  /**
   * @param {string} game Its name, which is also the id of its part of the page.
   * @param {WebAssembly.Module} module
   * @param {string[]} linked The games that a bridge hosts.
   */
  constructor(game, module, linked) {
    super();
    this.#game = game;
    this.#module = module;
    this.#statusView = new LinkStatusView(game);
    this.fromBridge = linked.length > 0;
    this.#linkUrl = linked.includes(game)
      ? new URL(`link/${game}`, location.href).href.replace(/^http/, "ws")
      : undefined;
    this.#worker = this.#startWorker({ linkUrl: this.#linkUrl, channels: [] });
    addEventListener("go-alone", () => this.send(new Uint8Array()));
    addEventListener("records-imported", () => this.#loadRecords());
  }

  /** @param {Uint8Array} command */
  send(command) {
    this.#worker.postMessage(command);
  }

  /** @param {string} text */
  notify(text) {
    this.#statusView.notify(text);
  }

  /**
   * Shows a game of this page's own in place of the live one.
   * @param {LessonSetup} lesson
   * @param {BotChannel[]} channels
   */
  startLesson(lesson, channels) {
    if (this.#linkUrl && !this.#inLesson) this.#liveWorker = this.#worker;
    else this.#worker.terminate();
    this.#inLesson = true;
    this.#restart({ lesson, channels });
  }

  /** Returns to the live game. A bridge hands it to the new worker, as it would after a reload. */
  endLesson() {
    if (!this.#inLesson) return;
    this.#inLesson = false;
    for (const worker of [this.#worker, this.#liveWorker]) worker?.terminate();
    this.#restart({ linkUrl: this.#linkUrl, channels: [] });
  }

  /**
   * Connects a bot to the live game.
   * @param {BotChannel & { hello: string }} channel
   */
  join(channel) {
    const url = this.#linkUrl && this.status?.role !== "alone" ? `${this.#linkUrl}/bot` : undefined;
    this.#worker.postMessage({ join: { ...channel, url } }, [channel.port]);
  }

  /** @param {number} bot */
  dismiss(bot) {
    this.#worker.postMessage({ dismiss: bot });
  }

  /** @param {{ linkUrl?: string, lesson?: LessonSetup, channels: BotChannel[] }} start */
  #restart(start) {
    this.status = undefined;
    this.#worker = this.#startWorker(start);
    this.dispatchEvent(new Event("restart"));
  }

  /** @param {{ linkUrl?: string, lesson?: LessonSetup, channels: BotChannel[] }} start */
  #startWorker(start) {
    const worker = new Worker(buildUrl(`${this.#game}-worker.js`), { type: "module" });
    const ports = start.channels.map(({ port }) => port);
    worker.postMessage({ start: { module: this.#module, ...start } }, ports);
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if (data instanceof Uint8Array) return this.onFeed(data);
      if (data.status) this.#takeStatus(data.status);
      if (data.replayPart) this.onReplayPart(data.replayPart);
      if (data.records) keepRecords(data.records).catch((error) => this.#noRecords(error));
      if (data.botReport) this.onBotReport(data.botReport);
      if (data.grade) this.onGrade(data.grade);
      if (data.refusal) this.onLessonRefused(data.refusal);
    };
    worker.onerror = (event) => {
      setTimeout(() => worker.terminate(), LAST_WORDS_MS);
      showFailure(event.message ?? "The simulation could not be loaded.");
    };
    return worker;
  }

  /** @param {LinkStatus} status */
  #takeStatus(status) {
    this.status = status;
    this.#statusView.showStatus(status);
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
