// The keys of the time controls, which are those of video players.
import { find, isTyping } from "../dom.js";
import { SKIP_S } from "./time-bar.js";

/** @type {Record<string, import("../pkg/botyard_race_web.js").DebuggerAction>} */
const KEYS = {
  k: "playOrPause",
  " ": "playOrPause",
  ",": "stepBack",
  ".": "step",
  j: { skip: -SKIP_S },
  l: { skip: SKIP_S },
  "-": "slower",
  "+": "faster",
  "=": "faster",
  "[": "lastMark",
  "]": "nextMark",
  end: "live",
};

/** @param {import("./context.js").DebuggerContext} context */
export function watchTimeKeys({ game, act }) {
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    // Many keyboards need AltGr for brackets, which some systems report as Ctrl and Alt.
    const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const busy = shortcut || event.defaultPrevented || isTyping(event) || document.querySelector("dialog[open]");
    const owners =
      key === " " ? "button, summary, select, [type=checkbox]" : key === "end" ? "select, .lab, #sliders, #studio" : "";
    const owned = owners && document.activeElement?.closest(owners);
    if (busy || owned || find(`#${game}`).hidden || find(`#${game} .time-bar`).inert || !Object.hasOwn(KEYS, key))
      return;
    event.preventDefault();
    if (!(event.repeat && KEYS[key] === "playOrPause")) act(KEYS[key]);
  });
}
