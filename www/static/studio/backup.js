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
import { LANGUAGE_NAMES } from "./language-names.js";
import { isWork, languageOfKey, saveWork } from "./work.js";

const [FORMAT, VERSION] = ["botyard-work", 2];
const MAX_BYTES = 100_000_000;
const MAX_TICKS = 2 ** 32 - 1;

/** @param {Blob} blob */
const toBase64 = async (blob) =>
  btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));

/** @typedef {{ steps: { code: string }[], at: number, tracings: [string, unknown][] }} Draft */

/** A stored draft in today's version. Throws if it does not open. @param {object} stored */
function migrated(stored) {
  const workshop = new Workshop(create("canvas"));
  workshop.restoreDraft(stored);
  return /** @type {Draft} */ (workshop.storedDraft());
}

export async function exportWork() {
  const pictures = (await storedEntries("drafts", PICTURE_PREFIX)).map(async ([key, it]) => [key, await toBase64(it)]);
  return JSON.stringify({
    format: FORMAT,
    version: VERSION,
    code: Object.fromEntries(await storedEntries("code")),
    records: await storedRecords(),
    tracks: Object.fromEntries(await storedEntries("tracks")),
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
  /** @type {{ code: object, records: any[], tracks: object, draft?: object }} */
  const { code, records, tracks, draft } = parsed;
  // Version 1 had one picture at most, under a key that this browser may use too, and no ids of tracks.
  const onlyKey = `${PICTURE_PREFIX}/imported-${file.size}`;
  const pictures = Object.entries(parsed.pictures ?? (parsed.picture ? { [PICTURE_PREFIX]: parsed.picture } : {}));
  const ownKey = (/** @type {string} */ key) => (key === PICTURE_PREFIX ? onlyKey : key);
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
    tracks &&
    Object.values(tracks).every((json) => typeof json === "string") &&
    pictures.every(([key, it]) => key.startsWith(PICTURE_PREFIX) && typeof it === "string") &&
    descriptions.every(
      ([key, it]) => key.startsWith(DESCRIPTION_PREFIX) && typeof it?.title === "string" && typeof it.text === "string",
    );
  if (!whole) throw new Error("it is damaged");
  await loadWasm("race");
  const withOwnKeys = (/** @type {string} */ field, /** @type {any} */ value) =>
    field === "key" || field === "pictureKey" ? ownKey(value) : value;
  return {
    code: /** @type {[string, import("./work.js").Work][]} */ (Object.entries(code)),
    records,
    tracks: Object.entries(tracks).map(([id, json]) => ({
      ...keptTrack(json),
      id: parsed.version > 1 ? id : undefined,
    })),
    draft: /** @type {Draft | undefined} */ (draft && JSON.parse(JSON.stringify(migrated(draft)), withOwnKeys)),
    pictures: pictures.map(([key, it]) => ({
      key: ownKey(key),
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
  const storedDraft = draft && (await inBrowser("drafts", (store) => store.get("track")));
  const ownDraft = storedDraft && migrated(storedDraft);
  const drawings = (/** @type {Draft | undefined} */ it) => it?.steps.map((step) => step.code);
  const clashes = code
    .filter(([key, given]) => differ(texts(stored.get(key)), texts(given)))
    .map(([key]) => `${placeOf(key)} in ${LANGUAGE_NAMES[languageOfKey(key)].title}`);
  if (differ(drawings(ownDraft), drawings(draft))) clashes.push("the track drawing");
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
  const kept = new KeptTracks(fromBridge);
  for (const { id, json, fingerprint } of tracks) {
    const own = (await kept.list()).tracks.find((track) => track.id === id);
    if (own?.fingerprint === fingerprint) continue;
    const placing = await kept.place(json, { store: browserTracks });
    // Its own id, where that is free, since the drawing may refer to it.
    await (id && !own && !placing.isKnown ? browserTracks.keep(id, placing.json) : placing.keep());
  }
  await keepRecords(records);
  dispatchEvent(new Event("records-imported"));
  for (const [key, given] of descriptions) {
    if (!(await inBrowser("drafts", (store) => store.count(key)))) await keepWork("drafts", key, given);
  }
  if (draft) {
    // Whichever drawing counts, every kept track keeps the picture that it was traced over.
    const tracings = [...new Map([...draft.tracings, ...(ownDraft?.tracings ?? [])])];
    for (const { key, blob } of pictures) await keepWork("drafts", key, blob);
    await keepWork("drafts", "track", { ...(replaces || !ownDraft ? draft : ownDraft), tracings });
    new BroadcastChannel("draft").postMessage("track");
  }
  const left = replaces ? "" : ` Kept this browser's own for ${clashes.join(", ")}.`;
  return `Imported. Pieces of code: ${code.length}. Tracks: ${tracks.length}. Lap records: ${records.length}.${left}`;
}
