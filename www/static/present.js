// Presentation mode: full screen, large type and a light theme, for a projector.
import { buttons, isTaken } from "./dom.js";

const root = document.documentElement;

export const isPresenting = () => root.classList.contains("presenting");

/** @param {boolean} presenting */
function present(presenting) {
  if (presenting === isPresenting()) return;
  root.classList.toggle("presenting", presenting);
  for (const button of buttons(".present")) button.ariaPressed = String(presenting);
  // A phone or a frame may refuse, and the rest is still of use there.
  if (presenting) root.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
  dispatchEvent(new Event("presenting"));
}

export function watchPresenting() {
  for (const button of buttons(".present")) button.onclick = () => present(!isPresenting());
  document.onfullscreenchange = () => document.fullscreenElement ?? present(false);
  addEventListener("keydown", (event) => {
    if (!isTaken(event) && !event.repeat && event.key?.toLowerCase() === "f") present(!isPresenting());
  });
}
