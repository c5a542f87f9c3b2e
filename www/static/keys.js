// The keys that are down, for playing by hand.
import { isTaken } from "./dom.js";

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
