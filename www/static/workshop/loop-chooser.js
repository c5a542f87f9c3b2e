// Shows the loops that an imported file has, each as a button that makes it the track.
import { create, find, html, press } from "../dom.js";

/** @typedef {import("../pkg/botyard_import_web.js").ShownLoop} Loop */

/** @param {Loop} loop */
const outlineOf = ({ outline }) => `M${outline.map(([x, y]) => `${x} ${-y}`).join("L")}Z`;

/** @param {Loop[]} loops */
function viewBox(loops) {
  const points = loops.flatMap(({ outline }) => outline);
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => -y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return `${left} ${top} ${Math.max(...xs) - left} ${Math.max(...ys) - top}`;
}

/** @param {Loop} loop @param {Loop[]} all */
function loopButton(loop, all) {
  const picture = html`<svg aria-hidden="true">
    <path />
    <path />
  </svg>`;
  picture.setAttribute("viewBox", viewBox(all));
  picture.children[0].setAttribute("d", all.map(outlineOf).join(""));
  picture.children[1].setAttribute("d", outlineOf(loop));
  const label = `Path ${loop.number}${loop.length ? `, ${Math.round(loop.length)} m` : ""}`;
  const name = loop.name ? [create("bdi", {}, loop.name)] : [];
  // The importer's own choice may be the middle between two paths, which no number names.
  return create("button", { value: loop.chosen ? "" : loop.number, title: loop.name ?? "" }, picture, label, ...name);
}

/** @param {(path: string) => unknown} choose It gets what the form's Path field should hold. */
export function startLoopChooser(choose) {
  const [section, list] = [find("#import-loops"), find("#import-loops div")];
  /** @type {Loop[]} */
  let shown = [];
  return {
    /**
     * An import of one path finds no other loops, so those of the whole file then stay on show.
     * @param {Loop[]} loops
     * @param {string} path
     */
    show(loops, path) {
      const numbers = (/** @type {Loop[]} */ all) => all.map(({ number }) => number).join();
      // Buttons that stay keep the keyboard's focus.
      if (!path && numbers(loops) !== numbers(shown)) {
        shown = loops;
        list.replaceChildren(...loops.map((loop) => loopButton(loop, loops)));
      }
      const buttons = [...list.querySelectorAll("button")];
      for (const button of buttons) button.onclick = () => choose(button.value);
      press(buttons, shown.some(({ chosen, number }) => chosen && number === Number(path)) ? "" : path);
      section.hidden = shown.length === 0;
    },
  };
}
