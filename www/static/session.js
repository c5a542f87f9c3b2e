// One game's workers: the live game's, and for a while a lesson's own.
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

/**
 * It fires "restart" when the next feed is of another host, and then "back-to-live" if that is the live game after a
 * lesson. A game fires "turn" on it when the page turns to another room.
 */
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
  /** The live game goes on unseen behind a lesson. */
  #liveWorker;
  /** @type {LinkStatus | undefined} */
  #liveStatus;
  /** @type {Worker | undefined} */
  #lessonWorker;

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
    this.#liveWorker = this.#startWorker({ linkUrl: this.#linkUrl, channels: [] });
    addEventListener("go-alone", () => this.#goAlone());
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
    this.#lessonWorker?.terminate();
    this.#lessonWorker = this.#startWorker({ lesson, channels });
    this.#restart();
  }

  endLesson() {
    if (!this.#lessonWorker) return;
    this.#lessonWorker.terminate();
    this.#lessonWorker = undefined;
    this.#restart();
    if (this.#liveStatus) this.#showStatus(this.#liveStatus);
    this.dispatchEvent(new Event("back-to-live"));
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

  get #worker() {
    return this.#lessonWorker ?? this.#liveWorker;
  }

  #restart() {
    this.status = undefined;
    this.dispatchEvent(new Event("restart"));
  }

  #goAlone() {
    if (this.status?.role === "lost") this.#restart();
    this.#liveWorker.postMessage(new Uint8Array());
  }

  /** @param {{ linkUrl?: string, lesson?: LessonSetup, channels: BotChannel[] }} start */
  #startWorker(start) {
    const worker = new Worker(buildUrl(`${this.#game}-worker.js`), { type: "module" });
    const ports = start.channels.map(({ port }) => port);
    worker.postMessage({ start: { module: this.#module, ...start } }, ports);
    worker.onmessage = ({ data }) => {
      if (data.replayPart) this.onReplayPart(data.replayPart);
      if (data.records) keepRecords(data.records).catch((error) => this.#noRecords(error));
      if (data.status && !start.lesson) {
        this.#liveStatus = data.status;
        this.#loadRecords();
      }
      if (worker !== this.#worker) return;
      if (data instanceof Uint8Array) return this.onFeed(data);
      if (data.status) this.#showStatus(data.status);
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
  #showStatus(status) {
    this.status = status;
    this.#statusView.showStatus(status);
    if (status.role === "lost") showLostBridge();
    this.onStatus(status);
  }

  #loadRecords() {
    if (this.#liveStatus?.role !== "alone") return;
    storedRecords().then(
      (records) => this.#liveWorker.postMessage({ records }),
      (error) => this.#noRecords(error),
    );
  }

  /** @param {unknown} error */
  #noRecords(error) {
    this.notify(`The browser does not store lap records: ${causeOf(error)}`);
  }
}
