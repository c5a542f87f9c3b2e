// Where replays are kept: in the bridge's folder if it takes them, or else in the browser.
import { ask, bridgeKeeps } from "../storage.js";
import { BrowserReplay, browserReplays } from "./browser-replays.js";

/**
 * @typedef {object} SavedReplay
 * @property {string} name
 * @property {number} bytes
 * @property {number} savedAt
 * @property {{ game: string, place: string, players: string } | null} label
 * @property {boolean} finished Whether it goes on to the end of its race or match.
 * @property {{ game: string, source: number, isOpen: boolean } | null} [recording] If the running host wrote it.
 * @property {() => Promise<Blob>} read
 * @property {() => Promise<unknown>} remove
 */

/**
 * Newest first.
 * @param {boolean} fromBridge Whether a bridge served this page.
 * @returns {Promise<SavedReplay[]>}
 */
export async function listReplays(fromBridge) {
  const own = await browserReplays();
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
  else await new BrowserReplay(bytes).append(bytes, true);
}

/**
 * The newest file that one of a game's sources has written, if this page can reach it.
 * @param {boolean} fromBridge
 * @param {string} game
 * @param {number} source
 */
export async function readRecording(fromBridge, game, source) {
  const replays = await listReplays(fromBridge);
  const file = await replays.find(({ recording }) => recording?.game === game && recording.source === source)?.read();
  return file && new Uint8Array(await file.arrayBuffer());
}
