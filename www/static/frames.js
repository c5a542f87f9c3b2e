// Runs the drawing loop, and thins it out where drawing would starve the simulation and the bots.
import { rem } from "./dom.js";

/** The most of the page's time that frames may take. Without a graphics card, each costs another core as much again. */
const SHARE = navigator.hardwareConcurrency <= 2 ? 0.2 : 0.6;
const PANEL_INTERVAL_MS = 100;
const LONGEST_GAP_MS = 80;
/** Frames come on the display's beat, so one that is nearly due is drawn. */
const SLACK_MS = 4;

/** @param {(now: number) => void} draw */
function drawFrames(draw) {
  let [drawnAt, costMs] = [-Infinity, 0];
  // A message arrives only once the browser has painted the frame too.
  const { port1: painted, port2: asker } = new MessageChannel();
  painted.onmessage = ({ data: start }) => (costMs += (performance.now() - start - costMs) / 8);

  requestAnimationFrame(function frame(now) {
    if (now - drawnAt + SLACK_MS >= Math.min(costMs / SHARE, LONGEST_GAP_MS)) {
      drawnAt = now;
      asker.postMessage(performance.now());
      draw(now);
    }
    requestAnimationFrame(frame);
  });
}

/** @param {() => import("./game-page.js").GamePage | undefined} shown */
export function drawGame(shown) {
  let [panelsAt, remPixels] = [-Infinity, 0];
  drawFrames((now) => {
    const panelsAreDue = now - panelsAt >= PANEL_INTERVAL_MS;
    if (panelsAreDue) [panelsAt, remPixels] = [now, rem()];
    // Drawing reads sizes, which would force a layout once the panels have changed.
    shown()?.draw(now, remPixels);
    if (panelsAreDue) shown()?.showPanels();
  });
}
