// The code that a person has typed, and their best time, for each lesson and for each game's own bots.
import { inBrowser, keepWork, storedEntries } from "../storage.js";
import { remember, remembered } from "../tab-memory.js";
import { ALL_LANGUAGES } from "./language-names.js";

/**
 * @typedef {object} Work
 * @property {1} version
 * @property {{ name: string, code: string, origin?: number }[]} bots `origin` is the lesson's bot that it began as.
 * @property {number} [best]
 * @property {{ title: string, code: string }} [link] The shared link that it was done in.
 */

/**
 * Each language has its own work in each place. The first language's key is the place alone.
 * @param {string} place
 * @param {import("./language-names.js").LanguageName} language
 */
export const workKey = (place, language) => (language === ALL_LANGUAGES[0] ? place : `${place}/${language}`);

export const languageOfKey = (/** @type {string} */ key) =>
  ALL_LANGUAGES.find((language) => language === key.split("/")[2]) ?? ALL_LANGUAGES[0];

const otherTabs = new BroadcastChannel("code");
/** Somebody else's export, which this tab shows in place of the stored work. @type {{ name: string, code: Record<string, Work> } | undefined} */
let visited = remembered("visited-work");

/**
 * @param {any} work
 * @returns {work is Work}
 */
export const isWork = (work) =>
  work?.version === 1 &&
  Array.isArray(work.bots) &&
  work.bots.every((/** @type {any} */ bot) => typeof bot?.name === "string" && typeof bot.code === "string") &&
  ["number", "undefined"].includes(typeof work.best) &&
  (work.link === undefined || (typeof work.link?.title === "string" && typeof work.link.code === "string"));

/** @param {typeof visited} work With none, the tab returns to the stored work. */
export function visit(work) {
  remember("visited-work", (visited = work));
}

export const visitNotice = () => visited && `You are looking at ${visited.name}. Nothing that you change is stored.`;

/**
 * @param {string} key
 * @returns {Promise<Work | undefined>}
 */
export async function loadWork(key) {
  const work = visited ? visited.code[key] : await inBrowser("code", (store) => store.get(key));
  if (work !== undefined && !isWork(work)) throw new Error("it is damaged, or from a newer Botyard");
  return work;
}

/** @returns {Promise<[string, Work][]>} */
export async function allWork() {
  const entries = visited ? Object.entries(visited.code) : await storedEntries("code");
  return entries.filter(([, work]) => isWork(work));
}

/**
 * @param {string} key
 * @param {Omit<Work, "version">} work
 */
export async function saveWork(key, { bots, best, link }) {
  if (visited) return;
  await keepWork("code", key, {
    version: 1,
    bots: bots.map(({ name, code, origin }) => ({ name, code, origin })),
    best,
    link,
  });
  otherTabs.postMessage(key);
}

/** @param {string} key */
export async function removeWork(key) {
  if (!visited) await inBrowser("code", (store) => store.delete(key));
}

/**
 * Tabs follow each other's typing, or the last to store would wipe out the others' work.
 * @param {(key: string) => void} changed
 */
export const watchOtherTabs = (changed) => void (otherTabs.onmessage = ({ data }) => visited || changed(data));
