// The time controls and the timeline.
import { find, html, rem, setOptions, setText } from "../dom.js";

const markup = () => html`
  <section class="time-bar" aria-label="Time">
    <div class="segments transport">
      <button value="back" aria-label="Back 5 seconds" title="Back 5 seconds (J)">
        <svg viewBox="0 0 12 12"><path d="M6 2v8L0 6zM12 2v8L6 6z" /></svg>
      </button>
      <button value="stepBack" aria-label="Back one tick" title="Back one tick (,)">
        <svg viewBox="0 0 12 12"><path d="M7 2v8L1 6zM8.5 2h2v8h-2z" /></svg>
      </button>
      <button value="playOrPause" class="play">
        <svg viewBox="0 0 12 12"><path /></svg>
      </button>
      <button value="step" aria-label="On one tick" title="On one tick (.)">
        <svg viewBox="0 0 12 12"><path d="M5 2v8l6-4zM1.5 2h2v8h-2z" /></svg>
      </button>
    </div>
    <select aria-label="Speed" title="Speed (- and +)"></select>
    <div class="timeline">
      <canvas aria-hidden="true"></canvas>
      <input type="range" aria-label="Timeline" />
    </div>
    <p class="clock"><b></b><small></small></p>
    <button value="live" class="live" title="Back to the live game (End)">Live</button>
    <button value="again" title="Start this branch afresh" hidden>Again</button>
    <button value="takeOver">Take over</button>
    <button value="replays">Replays</button>
  </section>
`;
const [PLAY, PAUSE] = ["M2.5 1v10L11 6z", "M2 1h3v10H2zM7 1h3v10H7z"];
export const SKIP_S = 5;

/**
 * Returns the function that brings it up to date.
 * @param {import("./context.js").DebuggerContext} context
 * @param {{ takeOver: () => void, replays: () => void }} dialogs
 */
export function addTimeBar({ game, handle, act }, dialogs) {
  const bar = markup();
  const button = (/** @type {string} */ value) => find(`[value="${value}"]`, HTMLButtonElement, bar);
  const [speed, slider] = [find("select", HTMLSelectElement, bar), find("input", HTMLInputElement, bar)];
  const marks = find("canvas", HTMLCanvasElement, bar);
  let dragging = false;
  find(`#${game} > .stage`).after(bar);

  for (const name of /** @type {const} */ (["stepBack", "playOrPause", "step", "live", "again"])) {
    button(name).onclick = () => act(name);
  }
  button("back").onclick = () => act({ skip: -SKIP_S });
  button("takeOver").onclick = dialogs.takeOver;
  button("replays").onclick = dialogs.replays;
  speed.onchange = () => act({ speed: Number(speed.value) });
  slider.oninput = () => {
    const [live, tick] = [handle.timePanel().mode !== "file" && slider.value === slider.max, slider.valueAsNumber];
    act({ seek: live ? Number.MAX_SAFE_INTEGER : tick });
  };
  // The scale stands still under the pointer.
  slider.onpointerdown = () => (dragging = true);
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (dragging = false));
  marks.onpointermove = ({ offsetX }) => (marks.title = handle.markAt(marks, offsetX, rem())?.text ?? "");
  marks.onclick = ({ offsetX }) => {
    const mark = handle.markAt(marks, offsetX, rem());
    if (mark) act({ show: mark.cue });
  };

  return (/** @type {import("../pkg/botyard_race_web.js").TimePanel} */ time) => {
    if (!dragging) handle.drawMarks(marks, rem());
    const action = time.paused ? "Play" : "Pause";
    if (button("playOrPause").ariaLabel !== action) {
      Object.assign(button("playOrPause"), { ariaLabel: action, title: `${action} (K or space)` });
      find(".play path", SVGElement, bar).setAttribute("d", time.paused ? PLAY : PAUSE);
    }
    setOptions(speed, time.speeds, time.speed);
    setText(find("b", HTMLElement, bar), time.clock);
    setText(find("small", HTMLElement, bar), time.moment);
    button("live").ariaPressed = String(time.mode === "live");
    button("again").hidden = time.mode !== "branch";
    for (const control of [slider, ...["back", "stepBack", "takeOver"].map(button)]) control.disabled = !time.ticks;
    if (dragging) return;
    const [min, value, max] = time.ticks ?? [0, 0, 0];
    Object.assign(slider, { min, max, value, ariaValueText: `${time.clock}, ${time.moment}` });
  };
}
