// The plate that shows a lesson's goal, and how a run is doing against it.
import { create, fill, find, html, setText } from "../dom.js";

const SIGNS = { open: ["○", "To do"], kept: ["○", "So far so good"], met: ["✓", "Met"], missed: ["✕", "Missed"] };

export const goal = html`
  <section class="plate" id="goal" aria-label="Goal">
    <div class="title">
      <strong role="status"></strong>
      <a class="button primary">Next lesson</a>
    </div>
    <ul></ul>
  </section>
`;

/**
 * @param {import("../session.js").Grade} grade
 * @param {string} verdict
 * @param {string} [next] The address of the next lesson, once this one is passed.
 */
export function showGoal({ aims, passed }, verdict, next) {
  goal.hidden = false;
  goal.dataset.passed = String(passed);
  setText(find("strong", HTMLElement, goal), verdict);
  Object.assign(find("a", HTMLElement, goal), { href: next ?? "", hidden: !next });
  fill(find("ul", HTMLElement, goal), aims, () =>
    aims.map(({ text, progress, state }) => {
      const sign = create("span", { role: "img", ariaLabel: SIGNS[state][1] }, SIGNS[state][0]);
      return create("li", { className: state }, sign, create("span", {}, text), create("small", {}, progress));
    }),
  );
}
