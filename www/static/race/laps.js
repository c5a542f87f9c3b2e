// The ghost lap, and its comparison with another lap.
import { find, html, rem, setOptions, setText } from "../dom.js";

/**
 * @param {import("../pkg/botyard_race_web.js").RaceView} view
 * @returns {import("../debugger/tabs.js").Tab & { tell: () => void }}
 */
export function lapsTab(view) {
  const panel = html`
    <div class="laps">
      <div class="fields">
        <label class="ghost"
          ><span>Ghost <bdi></bdi></span
          ><select aria-label="The ghost's lap"></select
        ></label>
        <label class="rival"
          ><span>Against <bdi></bdi></span
          ><select aria-label="The lap to compare"></select
        ></label>
      </div>
      <label><input type="checkbox" /> Race the chosen car against the ghost</label>
      <p class="losses"></p>
      <div class="charts">
        <figure>
          <figcaption>Speed by distance (m/s)</figcaption>
          <canvas></canvas>
        </figure>
        <figure>
          <figcaption>Line: offset, left + (m)</figcaption>
          <canvas></canvas>
        </figure>
        <figure>
          <figcaption>Time lost to the ghost (s)</figcaption>
          <canvas></canvas>
          <p class="axis"><span>0</span><span class="length"></span></p>
        </figure>
      </div>
    </div>
  `;
  const [menus, names] = [[...panel.querySelectorAll("select")], panel.querySelectorAll("bdi")];
  const ghost = find("input", HTMLInputElement, panel);
  menus.forEach((menu, slot) => (menu.onchange = () => view.pickLap(slot, menu.value)));

  return {
    name: "Laps",
    panel,
    tell: () => view.showLaps(ghost.checked, !panel.hidden),
    show() {
      const laps = view.compareLaps([...panel.querySelectorAll("canvas")], rem());
      laps?.picks.forEach(([key, name], slot) => {
        setOptions(menus[slot], laps.choices, key);
        setText(names[slot], name ?? "no lap yet");
      });
      setText(find(".losses", HTMLElement, panel), laps?.losses ?? "");
      setText(find(".length", HTMLElement, panel), laps?.length ?? "");
    },
  };
}
