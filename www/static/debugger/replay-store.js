// Where replays are kept: in the bridge's folder if it takes them, or else in the browser.
import { common } from "../wasm.js";
import { ask, bridgeKeeps, inBrowser } from "../storage.js";

/**
 * @typedef {object} SavedReplay
 * @property {string} name
 * @property {number} bytes
 * @property {number} savedAt
 * @property {{ game: string, place: string, players: string } | null} label
 * @property {() => Promise<Blob>} read
 * @property {() => Promise<unknown>} remove
 */

let lastNamedAt = 0;

/**
 * The name is the replay's key in the browser's store, so no two may be alike.
 * @param {Uint8Array} start
 */
export function nameFor(start) {
  lastNamedAt = Math.max(Date.now(), lastNamedAt + 1);
  const time = new Date(lastNamedAt).toISOString().replace(/[:.]/g, "");
  return `${time}-${common.replayLabel(start).stem}.botyard`;
}

/**
 * Newest first.
 * @param {boolean} fromBridge Whether a bridge served this page.
 * @returns {Promise<SavedReplay[]>}
 */
export async function listReplays(fromBridge) {
  /** @type {(SavedReplay & { file: Blob })[]} */
  const stored = await inBrowser("replays", (store) => store.getAll());
  const own = stored.map((replay) => ({
    ...replay,
    read: async () => replay.file,
    remove: () => inBrowser("replays", (store) => store.delete(replay.name)),
  }));
  /** @type {SavedReplay[]} */
  const listed = (await bridgeKeeps(fromBridge, "replays")) ? await (await ask("replays")).json() : [];
  const bridge = listed.map((replay) => {
    const path = `replays/${encodeURIComponent(replay.name)}`;
    return { ...replay, read: async () => (await ask(path)).blob(), remove: () => ask(path, { method: "DELETE" }) };
  });
  return [...own, ...bridge].sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * @param {boolean} fromBridge
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export async function keepReplay(fromBridge, bytes) {
  if (await bridgeKeeps(fromBridge, "replays")) await ask("replays", { method: "POST", body: bytes });
  else await keepInBrowser(nameFor(bytes), [bytes]);
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>[]} parts The first has the label.
 */
export function keepInBrowser(name, parts) {
  const [{ game, place, players }, file] = [common.replayLabel(parts[0]), new Blob(parts)];
  const replay = { name, bytes: file.size, savedAt: Date.now(), label: { game, place, players }, file };
  return inBrowser("replays", (store) => store.put(replay, name));
}
