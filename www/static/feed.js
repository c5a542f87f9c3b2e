// A game's event feed, newest first. Each line leads to its moment.
import { chip, create, fill } from "./dom.js";

/** @typedef {import("./pkg/botyard_race_web.js").FeedLine} FeedLine */

const KEPT_LINES = 80;

export class Feed {
  #live;
  #past;
  #show;

  /**
   * @param {HTMLElement} list
   * @param {(cue: FeedLine["cue"]) => void} show
   */
  constructor(list, show) {
    this.#live = list;
    this.#show = show;
    this.#past = create("ol", { className: "past-feed", ariaLabel: "Events up to this moment, newest first" });
    this.#past.hidden = true;
    list.after(this.#past);
  }

  /** @param {FeedLine} line */
  add(line) {
    this.#live.prepend(feedItem(line, this.#show));
    this.#live.children[KEPT_LINES]?.remove();
  }

  clear() {
    this.#live.replaceChildren();
  }

  /** @param {FeedLine[] | undefined} lines Those of a review, or none for the live game's. */
  showPast(lines) {
    [this.#live.hidden, this.#past.hidden] = [Boolean(lines), !lines];
    fill(this.#past, lines ?? [], (lines) => lines.map((line) => feedItem(line, this.#show)));
  }
}

/**
 * @param {FeedLine} line
 * @param {(cue: FeedLine["cue"]) => void} show
 */
export function feedItem({ topic, livery, text, cue }, show) {
  const button = create("button", {}, ...(livery ? [chip(livery)] : []), create("span", {}, text));
  if (cue.incident) button.append(create("small", {}, "Why?"));
  button.onclick = () => show(cue);
  return create("li", { className: topic }, button);
}
