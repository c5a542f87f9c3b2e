// The code that a person has typed, and their best time, for each lesson and for each game's own bots.
import { inBrowser } from "../storage.js";

/** @typedef {{ version: 1, bots: { name: string, code: string }[], best?: number }} Work */

const otherTabs = new BroadcastChannel("code");

/**
 * @param {any} work
 * @returns {work is Work}
 */
export const isWork = (work) =>
  work?.version === 1 &&
  Array.isArray(work.bots) &&
  work.bots.every((/** @type {any} */ bot) => typeof bot?.name === "string" && typeof bot.code === "string") &&
  ["number", "undefined"].includes(typeof work.best);

/**
 * @param {string} key
 * @returns {Promise<Work | undefined>}
 */
export async function loadWork(key) {
  const work = await inBrowser("code", (store) => store.get(key));
  if (work !== undefined && !isWork(work)) throw new Error("it is damaged, or from a newer Botyard");
  return work;
}

/**
 * @param {string} key
 * @param {import("./lesson.js").Bot[]} bots
 * @param {number} [best]
 */
export async function saveWork(key, bots, best) {
  const work = { version: 1, bots: bots.map(({ name, code }) => ({ name, code })), best };
  await inBrowser("code", (store) => store.put(work, key));
  otherTabs.postMessage(key);
}

/**
 * Tabs follow each other's typing, or the last to store would wipe out the others' work.
 * @param {(key: string) => void} changed
 */
export const watchOtherTabs = (changed) => void (otherTabs.onmessage = ({ data }) => changed(data));
