// The side panel's tabs.
import { create, find, press } from "../dom.js";
import { remember, remembered } from "../tab-memory.js";

/** @typedef {import("../pkg/botyard_race_web.js").TimePanel} TimePanel */

/**
 * @typedef {object} Tab
 * @property {string} name
 * @property {HTMLElement} panel
 * @property {(time: TimePanel) => void} show Called often while the tab is open.
 */

/**
 * Returns the function that brings the open one up to date.
 * @param {string} game
 * @param {Tab[]} tabs
 */
export function addTabs(game, tabs) {
  const buttons = tabs.map(({ name }) => create("button", { value: name }, name));
  const open = (/** @type {Tab} */ opened) => {
    press(buttons, opened.name);
    remember(`${game}/tab`, opened.name);
    for (const tab of tabs) tab.panel.hidden = tab !== opened;
  };
  tabs.forEach((tab, index) => {
    buttons[index].onclick = () => open(tab);
    tab.panel.classList.add("tab");
  });
  const strip = create("div", { className: "tabs", role: "group", ariaLabel: "Side panel" }, ...buttons);
  find(`#${game} aside`).append(strip, ...tabs.map((tab) => tab.panel));
  open(tabs.find(({ name }) => name === remembered(`${game}/tab`)) ?? tabs[0]);
  return (/** @type {TimePanel} */ time) => tabs.find((tab) => !tab.panel.hidden)?.show(time);
}
