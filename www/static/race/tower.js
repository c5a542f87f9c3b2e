// The timing tower. A row stays with its car, and so does the keyboard's focus.
import { badge, create, fill, find, row, setText } from "../dom.js";

const CROWDED_ABOVE = 14;
const body = find("#tower-rows");
/** @type {Map<number, { element: HTMLTableRowElement, button: HTMLButtonElement }>} */
const rows = new Map();

/**
 * @param {import("../pkg/botyard_race_web.js").TowerRow[]} tower
 * @param {(car: number) => void} choose
 */
export function showTower(tower, choose) {
  const focused = document.activeElement;
  body.classList.toggle("crowded", tower.length > CROWDED_ABOVE);
  for (const [car, { element }] of rows) {
    if (tower.some((entry) => entry.car === car)) continue;
    element.remove();
    rows.delete(car);
  }
  tower.forEach((entry, place) => {
    const { element, button } = rows.get(entry.car) ?? addRow(entry.car, choose);
    const { livery, name, note } = entry;
    fill(button, { livery, name, note }, () => {
      const who = badge(livery, name);
      if (note) who.append(create("small", {}, note));
      return [who];
    });
    button.ariaCurrent = String(entry.chosen);
    setText(element.cells[0], entry.position);
    [entry.gap, entry.last, entry.best, entry.penalty, entry.latency].forEach((text, index) =>
      setText(element.cells[index + 2], text),
    );
    for (const mark of /** @type {const} */ (["chosen", "fastest", "serving"]))
      element.classList.toggle(mark, entry[mark]);
    if (body.children[place] !== element) body.insertBefore(element, body.children[place] ?? null);
  });
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/**
 * @param {number} car
 * @param {(car: number) => void} choose
 */
function addRow(car, choose) {
  const button = create("button");
  const element = row(["", button, "", "", "", "", ""]);
  element.onclick = () => choose(car);
  rows.set(car, { element, button });
  return { element, button };
}
