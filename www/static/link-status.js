// What the page says about a game's link: its role, and notices.
import { buttons, find, setText } from "./dom.js";

/** @typedef {import("./pkg/botyard_race_web.js").LinkStatus} LinkStatus */

const NOTICE_MS = 5000;
const ROLES = {
  connecting: "Connecting",
  hosting: "Running in this page",
  watching: "Watching",
  unhosted: "Watching",
  alone: "Running in this page, without a bridge",
  lesson: "",
  lost: "Disconnected",
};
const UNHOSTED = "Paused. It goes on when this page is open on the computer that runs the bridge.";

export class LinkStatusView {
  #game;
  #standing = "";
  #passing = "";
  #timer = 0;

  /** @param {string} game The id of its part of the page. */
  constructor(game) {
    this.#game = game;
    // A refusal is about the last thing that was tried.
    addEventListener(
      "click",
      ({ target }) => target instanceof Element && target.closest("button") && this.notify(""),
      true,
    );
  }

  /** @param {LinkStatus} status */
  showStatus(status) {
    const role = find(`#${this.#game} .role`);
    const host = status.headless ? "the bridge" : "another page";
    setText(role, status.role === "watching" ? `Watching: ${host} hosts` : ROLES[status.role]);
    role.classList.toggle("watching", status.role === "watching");
    // The game enables them, once it has something on show for them to act on.
    for (const button of buttons(`#${this.#game} .control`)) {
      button.title = status.mayControl ? "" : "Only a page on the bridge's own computer has the controls";
    }
    this.#standing = status.role === "unhosted" ? UNHOSTED : (status.warning ?? "");
    this.#showNotice();
  }

  /**
   * Shows a message for a few seconds.
   * @param {string} text
   */
  notify(text) {
    this.#passing = text;
    clearTimeout(this.#timer);
    if (text) this.#timer = window.setTimeout(() => this.notify(""), NOTICE_MS);
    this.#showNotice();
  }

  #showNotice() {
    const notice = find(`#${this.#game} .notice`);
    setText(notice, this.#passing || this.#standing);
    notice.hidden = !notice.textContent;
  }
}
