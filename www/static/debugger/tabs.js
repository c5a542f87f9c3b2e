// The side panel's tabs.
import { create, press } from "../dom.js";

/** @typedef {import("../pkg/botyard_race_web.js").TimePanel} TimePanel */

/**
 * @typedef {object} Tab
 * @property {string} name
 * @property {HTMLElement} panel
 * @property {(time: TimePanel) => void} show Called often while the tab is open.
 */

/**
 * Returns the function that brings the open one up to date.
 * @param {HTMLElement} aside
 * @param {Tab[]} tabs
 */
export function addTabs(aside, tabs) {
  const buttons = tabs.map(({ name }) => create("button", { value: name }, name));
  const open = (/** @type {Tab} */ opened) => {
    press(buttons, opened.name);
    for (const tab of tabs) tab.panel.hidden = tab !== opened;
  };
  tabs.forEach((tab, index) => {
    buttons[index].onclick = ({ detail: clicks }) => {
      open(tab);
      // Or the space bar would press this again, and not pause.
      if (clicks) buttons[index].blur();
    };
    tab.panel.classList.add("tab");
  });
  const strip = create("div", { className: "tabs", role: "group", ariaLabel: "Side panel" }, ...buttons);
  aside.append(strip, ...tabs.map((tab) => tab.panel));
  open(tabs[0]);
  return (/** @type {TimePanel} */ time) => tabs.find((tab) => !tab.panel.hidden)?.show(time);
}
