// A game's event feed, newest first.
import { chip, create } from "./dom.js";

const KEPT_LINES = 80;

/**
 * @param {HTMLElement} feed
 * @param {{ topic: string, livery?: import("./pkg/botyard_web.js").Livery, text: string }} line
 */
export function addLine(feed, { topic, livery, text }) {
  feed.prepend(create("li", { className: topic }, ...(livery ? [chip(livery)] : []), create("span", {}, text)));
  feed.children[KEPT_LINES]?.remove();
}
