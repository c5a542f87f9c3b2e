// The keys and touch pads that are down, for playing by hand.
import { buttons, isTaken } from "./dom.js";

/**
 * Tracks keys by their place on the keyboard, so that WASD works on any layout.
 * @param {Record<string, string>} actions What each key code does.
 * @param {() => boolean} playing
 * @returns {(action: string) => boolean} Whether a key for the action is down.
 */
export function watchKeys(actions, playing) {
  /** @type {Set<string>} */
  const down = new Set();
  addEventListener("keydown", (event) => {
    if (isTaken(event) || !(event.code in actions)) return;
    if (playing()) event.preventDefault();
    // Even before play begins, since the page learns of that a moment after the player does.
    down.add(event.code);
  });
  addEventListener("keyup", (event) => down.delete(event.code));
  addEventListener("blur", () => down.clear());
  return (action) => playing() && [...down].some((code) => actions[code] === action);
}

/**
 * Tracks the buttons that fingers hold down.
 * @param {string} selector
 * @param {() => void} [changed]
 * @returns {(action: string) => boolean} Whether the button with this value is held.
 */
export function watchPads(selector, changed) {
  /** @type {Set<string>} */
  const touched = new Set();
  for (const pad of buttons(selector)) {
    pad.onpointerdown = () => (touched.add(pad.value), changed?.());
    pad.onpointerup = pad.onpointercancel = pad.onpointerleave = () => (touched.delete(pad.value), changed?.());
    pad.oncontextmenu = (event) => event.preventDefault();
  }
  return (action) => touched.has(action);
}
