// Turns drags, wheels, pinches and taps on a canvas into camera moves, and into moves of what is on it.

/** @typedef {import("./pkg/botyard_race_web.js").Workshop} Workshop */

const TAP_SLACK_PX = 6;
const ZOOM_PER_WHEEL_PX = 0.0015;
const PX_PER_WHEEL_LINE = 32;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Pick<Workshop, "pan" | "zoom" | "tap"> & Partial<Pick<Workshop, "grab" | "drag" | "release">>} view
 */
export function watchGestures(canvas, view) {
  /** @type {Map<number, PointerEvent>} */
  const held = new Map();
  let dragging = false;
  let gripping = false;
  const letGo = (/** @type {boolean} */ keep) => {
    if (gripping) view.release?.(keep);
    gripping = false;
  };

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event);
    letGo(false);
    gripping = held.size === 1 && event.button === 0 && Boolean(view.grab?.(event.offsetX, event.offsetY));
    dragging = held.size > 1 || event.button !== 0;
  };
  canvas.onpointermove = (event) => {
    const before = held.get(event.pointerId);
    if (!before || (!dragging && distance(before, event) < TAP_SLACK_PX)) return;
    dragging = true;
    held.set(event.pointerId, event);
    const other = [...held.values()].find((pointer) => pointer !== event);
    if (other) view.zoom(distance(event, other) / distance(before, other), other.offsetX, other.offsetY);
    else if (gripping) view.drag?.(event.offsetX, event.offsetY);
    else view.pan(event.clientX - before.clientX, event.clientY - before.clientY);
  };
  canvas.onpointerup = (event) => {
    if (held.delete(event.pointerId) && !dragging && !gripping) view.tap(event.offsetX, event.offsetY);
    letGo(true);
  };
  canvas.onpointercancel = (event) => {
    held.delete(event.pointerId);
    letGo(false);
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PX_PER_WHEEL_LINE);
    view.zoom(Math.exp(-pixels * ZOOM_PER_WHEEL_PX), event.offsetX, event.offsetY);
  };
}

/**
 * At least 1, so that it can be divided by.
 * @param {PointerEvent} a
 * @param {PointerEvent} b
 */
const distance = (a, b) => Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));
