// Reads the keyboard, the pointer and the touch pads for the robot that this page steers.
import { rem } from "../dom.js";
import { watchKeys, watchPads } from "../keys.js";

// prettier-ignore
const KEYS = {
  KeyW: "forward", KeyS: "back", KeyA: "left", KeyD: "right", Space: "shoot", KeyE: "deploy",
  ArrowUp: "forward", ArrowDown: "back", ArrowLeft: "left", ArrowRight: "right",
};
const [LEFT_BUTTON, RIGHT_BUTTON] = [1, 2];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("../pkg/botyard_tag_web.js").TagView} view
 * @param {() => boolean} steering
 */
export function watchSteering(canvas, view, steering) {
  const [keyIsDown, padIsDown] = [watchKeys(KEYS, steering), watchPads("#tag-pads button", () => send())];
  const isDown = (/** @type {string} */ action) => keyIsDown(action) || padIsDown(action);
  const axis = (/** @type {string} */ plus, /** @type {string} */ minus) =>
    Number(isDown(plus)) - Number(isDown(minus));
  let held = 0;

  const send = () => {
    const [shoot, deploy] = [
      isDown("shoot") || (held & LEFT_BUTTON) > 0,
      isDown("deploy") || (held & RIGHT_BUTTON) > 0,
    ];
    view.steer(axis("forward", "back"), axis("right", "left"), shoot, deploy);
  };
  canvas.onpointerdown =
    canvas.onpointerup =
    canvas.onpointermove =
      (event) => {
        if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
        held = event.buttons;
        view.point(event.offsetX, event.offsetY, rem());
        send();
      };
  canvas.oncontextmenu = () => !steering();
  for (const event of ["keydown", "keyup", "blur"]) addEventListener(event, send);
}
