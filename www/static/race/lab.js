// The latency lab's sliders, for the chosen car.
import { badge, fill, find, html, setText } from "../dom.js";

/** @typedef {import("../pkg/botyard_race_web.js").Telemetry} Telemetry */

const UNITS = [" ms", " ms", "%"];
/** For this long after a change, the game's older values do not pull a slider back. */
const SETTLE_MS = 600;

/**
 * @param {import("../pkg/botyard_race_web.js").RaceView} view
 * @param {import("../session.js").Session} session
 * @param {() => Telemetry | undefined} chosen
 * @returns {import("../debugger/tabs.js").Tab}
 */
export function labTab(view, session, chosen) {
  // The sliders start disabled, since their ranges come with the first car.
  const panel = html`
    <div class="lab">
      <div class="title">
        <div class="car"></div>
        <button>Reset</button>
      </div>
      <label>Delay <input type="range" step="20" value="0" disabled /><output></output></label>
      <label>Jitter <input type="range" step="20" value="0" disabled /><output></output></label>
      <label>Dropped states <input type="range" step="5" value="0" disabled /><output></output></label>
      <p class="latency"></p>
      <p class="hint"></p>
    </div>
  `;
  const [sliders, outputs] = [[...panel.querySelectorAll("input")], panel.querySelectorAll("output")];
  const reset = find("button", HTMLButtonElement, panel);
  let changedAt = -Infinity;

  const send = () => {
    changedAt = performance.now();
    view.setLab(sliders[0].valueAsNumber, sliders[1].valueAsNumber, sliders[2].valueAsNumber);
  };
  panel.oninput = send;
  reset.onclick = () => {
    for (const slider of sliders) slider.value = "0";
    send();
  };

  return {
    name: "Latency lab",
    panel,
    show({ mode }) {
      const car = chosen();
      const usable = mode === "branch" || (mode === "live" && Boolean(session.status?.mayControl));
      const who = car && { livery: car.livery, name: car.name };
      fill(find(".car", HTMLElement, panel), who, (who) => [who ? badge(who.livery, who.name) : "No car is chosen"]);
      for (const control of [reset, ...sliders]) control.disabled = !usable || !car;
      car?.lab.forEach(([value, max], index) => {
        if (performance.now() - changedAt > SETTLE_MS) Object.assign(sliders[index], { max, value });
        setText(outputs[index], sliders[index].value + UNITS[index]);
      });
      setText(find(".latency", HTMLElement, panel), car?.latency ?? "");
      const hint = usable
        ? "Add delay, and watch the steering plot. A controller that looks too little ahead starts to weave."
        : "Take over with a house driver to try the lab on a branch of your own.";
      setText(find(".hint", HTMLElement, panel), hint);
    },
  };
}
