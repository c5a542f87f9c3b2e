// The lap records that the browser keeps when there is no bridge.
import { inBrowser } from "./storage.js";

/** @typedef {{ board: string, name: string, ticks: number, setAt?: number }} LapRecord */

/**
 * Oldest first, since of equal laps the earlier ranks first.
 * @returns {Promise<LapRecord[]>}
 */
export async function storedRecords() {
  const records = await inBrowser("records", (store) => store.getAll());
  return records.sort((a, b) => a.setAt - b.setAt);
}

/**
 * Each name keeps its best on each board, whatever other tabs have stored.
 * @param {LapRecord[]} records
 */
export async function keepRecords(records) {
  for (const { board, name, ticks, setAt = Date.now() } of records) {
    const key = JSON.stringify([board, name]);
    const known = await inBrowser("records", (store) => store.get(key));
    if (known?.ticks <= ticks) continue;
    await inBrowser("records", (store) => store.put({ version: 1, board, name, ticks, setAt }, key));
  }
}
