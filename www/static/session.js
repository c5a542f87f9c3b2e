// One game's worker, and what the page says about its link: its role, and notices.
import { buttons, find, setText } from "./dom.js";
import { showFailure, showLostBridge } from "./stopped.js";

/** @typedef {import("./pkg/botyard_web.js").LinkStatus} LinkStatus */

const NOTICE_MS = 5000;
const ROLES = {
  connecting: "Connecting",
  hosting: "Running in this page",
  watching: "Watching",
  unhosted: "Watching",
  alone: "Running in this page, without a bridge",
  lost: "Disconnected",
};
const UNHOSTED = "Paused. It goes on when this page is open on the computer that runs the bridge.";

export class Session {
  /** @type {LinkStatus | undefined} */
  status;
  /** @type {(bytes: Uint8Array) => void} */
  onFeed = () => {};
  /** @type {(status: LinkStatus) => void} */
  onStatus = () => {};
  /** @type {(part: import("./debugger/replays.js").FilePart) => void} */
  onReplayPart = () => {};
  /** Whether a bridge served this page. */
  fromBridge;
  #game;
  #worker;
  #passingNotice = "";
  #noticeTimer = 0;

  /**
   * @param {string} game Its name, which is also the id of its part of the page.
   * @param {WebAssembly.Module} module
   * @param {string[]} linked The games that a bridge hosts.
   */
  constructor(game, module, linked) {
    this.#game = game;
    this.fromBridge = linked.length > 0;
    const worker = (this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    const linkUrl = linked.includes(game)
      ? new URL(`link/${game}`, location.href).href.replace(/^http/, "ws")
      : undefined;
    worker.postMessage({ module, game, linkUrl });
    worker.onmessage = ({ data }) => {
      if (data instanceof Uint8Array) this.onFeed(data);
      else if ("role" in data) this.#showStatus(data);
      else this.onReplayPart(data);
    };
    worker.onerror = (event) => {
      // This ends its link, so that another page can take over.
      worker.terminate();
      showFailure(event.message ?? "The simulation could not be loaded.");
    };
    addEventListener("go-alone", () => this.send(new Uint8Array()));
  }

  /** @param {Uint8Array} command */
  send(command) {
    this.#worker.postMessage(command);
  }

  /**
   * Shows a message for a few seconds.
   * @param {string} text
   */
  notify(text) {
    this.#passingNotice = text;
    clearTimeout(this.#noticeTimer);
    if (text) this.#noticeTimer = window.setTimeout(() => this.notify(""), NOTICE_MS);
    this.#showNotice();
  }

  /** @param {LinkStatus} status */
  #showStatus(status) {
    this.status = status;
    const role = find(`#${this.#game} .role`);
    const host = status.headless ? "the bridge" : "another page";
    setText(role, status.role === "watching" ? `Watching: ${host} hosts` : ROLES[status.role]);
    role.classList.toggle("watching", status.role === "watching");
    for (const button of buttons(`#${this.#game} .control`)) {
      button.disabled = !status.mayControl;
      button.title = status.mayControl ? "" : "Only a page on the bridge's own computer has the controls";
    }
    this.#showNotice();
    if (status.role === "lost") showLostBridge();
    this.onStatus(status);
  }

  #showNotice() {
    const notice = find(`#${this.#game} .notice`);
    setText(
      notice,
      this.#passingNotice || (this.status?.role === "unhosted" ? UNHOSTED : (this.status?.warning ?? "")),
    );
    notice.hidden = !notice.textContent;
  }
}
