// The racing line of the track in the workshop, which follows each change of it.
import { create, fill, find, setText } from "../dom.js";

/** The line of a longer track takes long enough to make a drag stutter, so it waits for a pause. */
const [FOLLOWED_METRES, PAUSE_MS] = [4000, 300];

/**
 * Returns the function to call after each change.
 * @param {import("./workshop.js").WorkshopDialog} dialog
 * @param {import("../pkg/botyard_race_web.js").RaceView} view
 */
export function followWithLine(dialog, view) {
  const section = find("#workshop-line");
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function show() {
    const line = dialog.workshop.findLine(view.liveCar());
    section.hidden = !line;
    dialog.redraw();
    if (!line) return;
    setText(find("h3", HTMLElement, section), line.title);
    fill(find("ul", HTMLElement, section), line.facts, (facts) => facts.map((text) => create("li", {}, text)));
    section.querySelectorAll(".scale span").forEach((end, index) => setText(end, line.speeds[index]));
  }

  return (/** @type {number} */ metres) => {
    const waits = metres > FOLLOWED_METRES;
    if (!metres) section.hidden = true;
    clearTimeout(timer);
    timer = setTimeout(show, waits ? PAUSE_MS : 0);
  };
}
