// Whose drawings are on the picture, and the values that the chosen bot plots.
import { create, fill, find, html, press, rem, setText } from "../dom.js";

/**
 * @param {import("./context.js").DebuggerContext} context
 * @returns {import("./tabs.js").Tab}
 */
export function drawingsTab({ handle, act }) {
  const panel = html`
    <div>
      <div class="title">
        <span>On the picture</span>
        <div class="segments" role="group" aria-label="Drawings on the picture">
          <button value="chosen">Chosen</button>
          <button value="all">All</button>
          <button value="none">None</button>
        </div>
      </div>
      <h3></h3>
      <div class="charts"></div>
      <p class="hint">Any bot can draw and plot: send a <code>draw</code> message, as the starters do.</p>
    </div>
  `;
  const [choices, charts] = [[...panel.querySelectorAll("button")], find(".charts", HTMLElement, panel)];
  for (const choice of choices) {
    choice.onclick = () => act({ drawings: /** @type {import("../pkg/botyard_race_web.js").Shown} */ (choice.value) });
  }
  const chart = (/** @type {string} */ name) =>
    create("figure", {}, create("figcaption", {}, create("bdi", {}, name), create("b")), create("canvas"));

  return {
    name: "Drawings",
    panel,
    show({ drawings, focus, players }) {
      const [plots, who] = [handle.plotted(), players.find(([player]) => player === focus)?.[1]];
      const names = plots.map(([name]) => name);
      press(choices, drawings);
      setText(find("h3", HTMLElement, panel), who ? `${names.length ? "Plots" : "No plots"} from ${who}` : "");
      fill(charts, names, () => names.map(chart));
      plots.forEach(([name, value], index) => {
        setText(find("b", HTMLElement, charts.children[index]), value);
        handle.drawPlot(find("canvas", HTMLCanvasElement, charts.children[index]), name, rem());
      });
    },
  };
}
