// A slider for each constant of the bots' code.
import { create, html } from "../dom.js";
import { LANGUAGES } from "./languages.js";

/** @typedef {import("./lesson.js").Bot} Bot */
/** @typedef {(bot: Bot, constant: import("./constants.js").Constant, value: number) => void} Tune */

const constantsOf = (/** @type {Bot} */ { language, code }) => LANGUAGES[language].findConstants(code);

export const sliders = html`<div class="plate" id="sliders" role="group" aria-label="Constants"></div>`;

/**
 * @param {Bot[]} bots
 * @param {Tune} tune
 */
export function showSliders(bots, tune) {
  const tunable = bots.map((bot) => ({ bot, constants: constantsOf(bot) })).filter(({ constants }) => constants.length);
  sliders.hidden = tunable.length === 0;
  sliders.replaceChildren(
    ...tunable.flatMap(({ bot, constants }) => [
      ...(bots.length > 1 ? [create("bdi", {}, bot.name)] : []),
      ...constants.flatMap((constant) => slider(bot, constant, bots.length > 1, tune)),
    ]),
  );
}

/**
 * @param {Bot} bot
 * @param {import("./constants.js").Constant} constant
 * @param {boolean} named Whether there are other bots to tell it from.
 * @param {Tune} tune
 */
function slider(bot, { name, value, range }, named, tune) {
  const input = create("input", { type: "range", ...range, value, ariaLabel: named ? `${name} of ${bot.name}` : name });
  const figure = create("span", {}, String(value));
  input.oninput = () => {
    // Its place moves as the numbers before it change length.
    const constant = constantsOf(bot).find((it) => it.name === name);
    if (constant) tune(bot, constant, input.valueAsNumber);
    figure.textContent = input.value;
  };
  return [create("code", {}, name), input, figure];
}
