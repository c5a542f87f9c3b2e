// What marking keeps in this browser: the teacher's files, and each game's files. Students' work is not among a
// person's own, so it has a database of its own, which is in no export.
import { browserDatabase } from "../storage.js";

/** @typedef {Map<string, Uint8Array<ArrayBuffer>>} Files By their paths. */

/**
 * @typedef {object} Given
 * @property {{ name: string, text: string, isSaved: boolean }} plan The assignment, or the tournament's file.
 * @property {{ name: string, files: Files }} handins
 * @property {Files} named The tracks, maps, venues and lessons that a plan may name, by their names in lower case.
 */

const inDatabase = browserDatabase("botyard-marking", 1, ["given", "games"]);

/** @type {<Key extends keyof Given>(key: Key) => Promise<Given[Key] | undefined>} */
export const keptGiven = (key) => inDatabase("given", (store) => store.get(key));

/** @type {<Key extends keyof Given>(key: Key, value: Given[Key]) => Promise<unknown>} */
export const keepGiven = (key, value) => inDatabase("given", (store) => store.put(value, key));

/** @type {(id: string) => Promise<Files | undefined>} */
export const keptGame = (id) => inDatabase("games", (store) => store.get(id));

/** @type {(id: string, files: Files) => Promise<unknown>} */
export const keepGame = (id, files) => inDatabase("games", (store) => store.put(files, id));

export const removeStudentsWork = () =>
  inDatabase(["given", "games"], (given, games) => (given.delete("handins"), games.clear()));
