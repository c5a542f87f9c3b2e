// Reads the keyboard, a gamepad and the touch pads for the page's own car.
import { find } from "../dom.js";
import { watchKeys, watchPads } from "../keys.js";

const KEYS = {
  ArrowUp: "throttle",
  KeyW: "throttle",
  ArrowDown: "brake",
  KeyS: "brake",
  ArrowLeft: "left",
  KeyA: "left",
  ArrowRight: "right",
  KeyD: "right",
  KeyR: "reset",
};
/** In the standard mapping: triggers, face buttons and the direction pad. */
const GAMEPAD_BUTTONS = { throttle: [7, 0], brake: [6, 1], left: [14], right: [15], reset: [3] };
const STICK_DEAD_ZONE = 0.12;
const UNKNOWN_LAYOUT = "The browser does not know this gamepad's layout, so it is not used. Drive with the keys.";

/**
 * Returns the function to call on each frame.
 * @param {import("../pkg/botyard_race_web.js").RaceView} view
 * @param {import("../session.js").Session} session
 * @param {() => boolean} driving
 */
export function watchWheel(view, session, driving) {
  const keyIsDown = watchKeys(KEYS, driving);
  const assist = find("#assist", HTMLInputElement);
  const padIsDown = watchPads("#pads button");
  let sent = "";
  let resetting = false;
  /** The gamepad that was last turned down. @type {string | undefined} */
  let toldOf;

  const rescue = () => session.notify(view.rescue() ?? "");
  find("#rescue").onclick = rescue;

  const turnWheel = () => {
    if (!driving()) {
      // The page may have turned to another game with a key still down.
      if (sent) view.turnWheel(0, 0, 0, assist.checked);
      sent = "";
      return;
    }
    const connected = navigator.getGamepads?.().filter((candidate) => candidate?.connected) ?? [];
    const gamepad = connected.find((candidate) => candidate?.mapping === "standard");
    const stranger = gamepad ? undefined : connected[0]?.id;
    if (stranger !== undefined && stranger !== toldOf) session.notify(UNKNOWN_LAYOUT);
    toldOf = stranger;
    const level = (/** @type {keyof typeof GAMEPAD_BUTTONS} */ action) =>
      Math.max(
        Number(keyIsDown(action) || padIsDown(action)),
        ...GAMEPAD_BUTTONS[action].map((button) => gamepad?.buttons[button]?.value ?? 0),
      );
    const stick = gamepad?.axes[0] ?? 0;
    const steer = level("left") - level("right") - (Math.abs(stick) > STICK_DEAD_ZONE ? stick : 0);
    const input = /** @type {const} */ ([level("throttle"), level("brake"), steer, assist.checked]);
    if (String(input) !== sent) view.turnWheel(...input);
    sent = String(input);
    if (level("reset") > 0 && !resetting) rescue();
    resetting = level("reset") > 0;
  };
  // A tap can end before the next frame, and a hidden tab has no frames at all.
  for (const event of ["keydown", "keyup", "blur", "hashchange"]) addEventListener(event, turnWheel);
  return turnWheel;
}
