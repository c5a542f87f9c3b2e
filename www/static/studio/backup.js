// All that a person has made in this browser, as one file to take to another.
import { create } from "../dom.js";
import { keptTrack, Workshop } from "../pkg/botyard_race_web.js";
import { keepRecords, storedRecords } from "../records.js";
import { choose } from "../question.js";
import { browserTracks, inBrowser, keepWork, storedEntries } from "../storage.js";
import { loadWasm } from "../wasm.js";
import { PICTURE_PREFIX } from "../workshop/drawing.js";
import { KeptTracks } from "../workshop/kept.js";
import { DESCRIPTION_PREFIX } from "./share.js";
import { isWork, saveWork } from "./work.js";

const [FORMAT, VERSION] = ["botyard-work", 2];
const MAX_BYTES = 100_000_000;
const MAX_TICKS = 2 ** 32 - 1;

/** @param {Blob} blob */
const toBase64 = async (blob) =>
  btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));

export async function exportWork() {
  const pictures = (await storedEntries("drafts", PICTURE_PREFIX)).map(async ([key, it]) => [key, await toBase64(it)]);
  return JSON.stringify({
    format: FORMAT,
    version: VERSION,
    code: Object.fromEntries(await storedEntries("code")),
    records: await storedRecords(),
    tracks: (await storedEntries("tracks")).map(([, json]) => json),
    draft: await inBrowser("drafts", (store) => store.get("track")),
    pictures: Object.fromEntries(await Promise.all(pictures)),
    descriptions: Object.fromEntries(await storedEntries("drafts", DESCRIPTION_PREFIX)),
  });
}

/**
 * Checks all of it before anything is stored, and throws a clause about "it".
 * @param {File} file
 */
export async function readExport(file) {
  if (file.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1e6} MB`);
  const parsed = await new Response(file).json().catch(() => undefined);
  if (parsed?.format !== FORMAT) throw new Error("it is damaged, or is no export of Botyard's");
  if (![1, VERSION].includes(parsed.version))
    throw new Error(`it is of version ${parsed.version}, which needs a newer Botyard`);
  /** @type {{ code: object, records: any[], tracks: string[], draft?: object }} */
  const { code, records, tracks, draft } = parsed;
  // Version 1 had one picture at most.
  const pictures = Object.entries(parsed.pictures ?? (parsed.picture ? { [PICTURE_PREFIX]: parsed.picture } : {}));
  const descriptions = Object.entries(parsed.descriptions ?? {});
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
    tracks?.every?.((json) => typeof json === "string") &&
    pictures.every(([key, it]) => key.startsWith(PICTURE_PREFIX) && typeof it === "string") &&
    descriptions.every(
      ([key, it]) => key.startsWith(DESCRIPTION_PREFIX) && typeof it?.title === "string" && typeof it.text === "string",
    );
  if (!whole) throw new Error("it is damaged");
  await loadWasm("race");
  if (draft) new Workshop(create("canvas")).restoreDraft(draft);
  return {
    code: /** @type {[string, import("./work.js").Work][]} */ (Object.entries(code)),
    records,
    tracks: tracks.map((json) => keptTrack(json)),
    draft,
    pictures: pictures.map(([key, it]) => ({
      key,
      blob: new Blob([Uint8Array.from(atob(it), (char) => char.charCodeAt(0))]),
    })),
    descriptions,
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
 * @param {Awaited<ReturnType<typeof readExport>>} given
 * @param {boolean} fromBridge Whether a bridge served this page.
 * @returns {Promise<string | undefined>} What was done, unless the person changed their mind.
 */
export async function mergeWork({ code, records, tracks, draft, pictures, descriptions }, fromBridge) {
  const differ = (/** @type {unknown} */ own, /** @type {unknown} */ given) =>
    own && given && JSON.stringify(own) !== JSON.stringify(given);
  const texts = (/** @type {import("./work.js").Work | undefined} */ work) =>
    work?.bots.map((bot) => [bot.name, bot.code]);
  const stored = new Map(await storedEntries("code"));
  if (code.some(([key]) => stored.has(key) && !isWork(stored.get(key)))) {
    throw new Error("this browser's own work is damaged, or from a newer Botyard");
  }
  const ownDraft = await inBrowser("drafts", (store) => store.get("track"));
  const clashes = code
    .filter(([key, given]) => differ(texts(stored.get(key)), texts(given)))
    .map(([key]) => placeOf(key));
  if (differ(ownDraft, draft)) clashes.push("the track drawing");
  const answers = { replace: "Take the file's", keep: "Keep this browser's" };
  const answer = clashes.length
    ? await choose("Whose work counts?", `This browser has other work for ${clashes.join(", ")}.`, answers)
    : "replace";
  if (!answer) return undefined;
  const replaces = answer === "replace";

  for (const [key, given] of code) {
    const own = stored.get(key);
    const times = [own?.best, given.best].filter((best) => best !== undefined);
    const best = times.length ? Math.min(...times) : undefined;
    await saveWork(key, { bots: (own && !replaces ? own : given).bots, best, link: own?.link ?? given.link });
  }
  for (const { json } of tracks) await (await new KeptTracks(fromBridge).place(json, undefined, browserTracks)).keep();
  await keepRecords(records);
  dispatchEvent(new Event("records-imported"));
  for (const [key, given] of descriptions) {
    if (!(await inBrowser("drafts", (store) => store.count(key)))) await keepWork("drafts", key, given);
  }
  if (draft && (replaces || !ownDraft)) {
    for (const { key, blob } of pictures) await keepWork("drafts", key, blob);
    await keepWork("drafts", "track", draft);
    new BroadcastChannel("draft").postMessage("track");
  }
  const kept = replaces ? "" : ` Kept this browser's own for ${clashes.join(", ")}.`;
  return `Imported. Pieces of code: ${code.length}. Tracks: ${tracks.length}. Lap records: ${records.length}.${kept}`;
}
