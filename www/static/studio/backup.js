// All that a person has made in this browser, as one file to take to another.
import { create } from "../dom.js";
import { keptTrack, Workshop } from "../pkg/botyard_race_web.js";
import { keepRecords, storedRecords } from "../records.js";
import { inBrowser } from "../storage.js";
import { loadWasm } from "../wasm.js";
import { isWork, loadWork, saveWork } from "./work.js";

const [FORMAT, VERSION] = ["botyard-work", 1];
const MAX_BYTES = 100_000_000;
const MAX_TICKS = 2 ** 32 - 1;

/** @param {"tracks" | "code"} store */
async function entries(store) {
  const keys = await inBrowser(store, (store) => store.getAllKeys());
  return Promise.all(keys.map(async (key) => [key, await inBrowser(store, (store) => store.get(key))]));
}

export async function exportWork() {
  const [draft, traced] = await Promise.all(
    ["track", "picture"].map((key) => inBrowser("drafts", (store) => store.get(key))),
  );
  const bytes = traced && new Uint8Array(await traced.arrayBuffer());
  const picture = bytes && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const [code, tracks] = [Object.fromEntries(await entries("code")), (await entries("tracks")).map(([, json]) => json)];
  return JSON.stringify({
    format: FORMAT,
    version: VERSION,
    code,
    records: await storedRecords(),
    tracks,
    draft,
    picture,
  });
}

/**
 * Checks all of it before anything is stored, and throws a clause about "it".
 * @param {File} file
 */
async function read(file) {
  if (file.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1e6} MB`);
  const parsed = await new Response(file).json().catch(() => undefined);
  if (parsed?.format !== FORMAT) throw new Error("it is damaged, or is no export of Botyard's");
  if (parsed.version !== VERSION) throw new Error(`it is of version ${parsed.version}, which needs a newer Botyard`);
  /** @type {{ code: object, records: any[], tracks: string[], draft?: object, picture?: string }} */
  const { code, records, tracks, draft, picture } = parsed;
  const isRecord = (/** @type {any} */ it) =>
    typeof it?.board === "string" &&
    typeof it.name === "string" &&
    Number.isInteger(it.ticks) &&
    it.ticks > 0 &&
    it.ticks <= MAX_TICKS;
  const whole =
    code &&
    Object.values(code).every(isWork) &&
    records?.every?.(isRecord) &&
    tracks?.every?.((json) => typeof json === "string");
  if (!whole) throw new Error("it is damaged");
  await loadWasm("race");
  if (draft) new Workshop(create("canvas")).restoreDraft(draft);
  return {
    code: /** @type {[string, import("./work.js").Work][]} */ (Object.entries(code)),
    records,
    tracks: tracks.map((json) => keptTrack(json)),
    draft,
    picture: picture && new Blob([Uint8Array.from(atob(picture), (char) => char.charCodeAt(0))]),
  };
}

/** @param {string} key Of stored code. */
function placeOf(key) {
  const [kind, name] = key.split("/");
  if (kind === "own") return name === "race" ? "your driver" : "your team";
  return kind === "lesson" ? `the lesson “${name}”` : "a shared link";
}

/**
 * Records, progress and tracks are merged. Code and a drawing replace this browser's only if the person agrees.
 * @param {File} file
 * @returns {Promise<string>} What was done.
 */
export async function importWork(file) {
  const { code, records, tracks, draft, picture } = await read(file);
  const differ = (/** @type {unknown} */ own, /** @type {unknown} */ given) =>
    own && given && JSON.stringify(own) !== JSON.stringify(given);
  const pairs = await Promise.all(code.map(async ([key, given]) => ({ key, given, own: await loadWork(key) })));
  const ownDraft = await inBrowser("drafts", (store) => store.get("track"));
  const clashes = pairs.filter(({ own, given }) => differ(own?.bots, given.bots)).map(({ key }) => placeOf(key));
  if (differ(ownDraft, draft)) clashes.push("the track drawing");
  const replaces =
    clashes.length === 0 ||
    confirm(`This browser has other work for ${clashes.join(", ")}. Replace it with the file's?`);

  for (const { key, own, given } of pairs) {
    const times = [own?.best, given.best].filter((best) => best !== undefined);
    await saveWork(key, (own && !replaces ? own : given).bots, times.length ? Math.min(...times) : undefined);
  }
  for (const { id, json } of tracks) await inBrowser("tracks", (store) => store.put(json, id));
  await keepRecords(records);
  dispatchEvent(new Event("records-imported"));
  if (draft && (replaces || !ownDraft)) {
    await inBrowser("drafts", (store) => store.put(draft, "track"));
    if (picture) await inBrowser("drafts", (store) => store.put(picture, "picture"));
    new BroadcastChannel("draft").postMessage("track");
  }
  const kept = replaces ? "" : ` Kept this browser's own for ${clashes.join(", ")}.`;
  return `Imported. Pieces of code: ${code.length}. Tracks: ${tracks.length}. Lap records: ${records.length}.${kept}`;
}
