// The replays that the browser keeps. Each has a heading, and parts that are only ever added to.
import { inBrowser } from "../storage.js";
import { common } from "../wasm.js";

/** @typedef {import("./replay-store.js").SavedReplay} SavedReplay */
/** @typedef {Pick<SavedReplay, "name" | "bytes" | "savedAt" | "label"> & { file?: Blob, finished?: boolean }} Heading */

/** Far below any browser's allowance, so that replays never crowd out a person's code. */
const MAX_BYTES = 200e6;
const FULL = `its replays have reached their limit of ${MAX_BYTES / 1e6} MB. Remove some under Replays to make room`;

/** By name, the replay that each source of each game wrote last in this tab. @type {Map<string, BrowserReplay>} */
const recordings = new Map();
let lastNamedAt = 0;

const partsOf = (/** @type {string} */ name) => IDBKeyRange.bound([name], [name, Infinity]);
/** @returns {Promise<Heading[]>} */
const headings = () => inBrowser("replays", (store) => store.getAll());

/** One replay while it is written. */
export class BrowserReplay {
  /** @type {SavedReplay["recording"]} */
  recording;
  #heading;
  /** All that has been stored, for the case that another tab removes it meanwhile. @type {Uint8Array<ArrayBuffer>[]} */
  #parts = [];
  #room = 0;
  /** @type {Promise<unknown>} */
  #writing = Promise.resolve();

  /**
   * @param {Uint8Array<ArrayBuffer>} start
   * @param {number} [source] Of a game that is being played.
   */
  constructor(start, source) {
    const { stem, ...label } = common.replayLabel(start);
    // The name is the replay's key, so no two may be alike.
    lastNamedAt = Math.max(Date.now(), lastNamedAt + 1);
    const name = `${new Date(lastNamedAt).toISOString().replace(/[:.]/g, "")}-${stem}.botyard`;
    this.#heading = { name, label, bytes: 0 };
    if (source === undefined) return;
    this.recording = { game: label.game, source, isOpen: true };
    for (const [name, { recording }] of recordings) {
      if (recording?.game === label.game && recording.source === source) recordings.delete(name);
    }
    recordings.set(name, this);
  }

  /**
   * After a failure the rest is left out, so that the replay still plays as far as it goes.
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {boolean} isLast
   */
  append(bytes, isLast) {
    const written = this.#writing.then(async () => {
      if (this.recording?.isOpen !== false) await this.#write(bytes);
      if (isLast) this.#close();
    });
    this.#writing = written.catch(() => this.#close());
    return written;
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  async #write(bytes) {
    const { name } = this.#heading;
    if (bytes.length > this.#room) this.#room = (await headings()).reduce((room, it) => room - it.bytes, MAX_BYTES);
    if (bytes.length > this.#room) throw new Error(FULL);
    const stored = await inBrowser("replays", (store) => store.count(name));
    const first = stored ? this.#parts.length : 0;
    this.#parts.push(bytes);
    this.#room -= bytes.length;
    this.#heading.bytes += bytes.length;
    await inBrowser(["replays", "replayParts"], (headings, parts) => {
      this.#parts.slice(first).forEach((part, index) => parts.put(part, [name, first + index]));
      return headings.put({ ...this.#heading, savedAt: Date.now(), finished: common.isFinishedReplay(bytes) }, name);
    });
  }

  #close() {
    this.#parts = [];
    if (this.recording) this.recording.isOpen = false;
  }
}

/** @returns {Promise<SavedReplay[]>} */
export async function browserReplays() {
  /** An earlier Botyard stored the whole file in the heading, and no word on its end. */
  const endsFinished = async (/** @type {Blob} */ file) =>
    common.isFinishedReplay(new Uint8Array(await file.slice(-common.replayLimits()[2]).arrayBuffer()));
  const open = async (/** @type {Heading} */ { file = new Blob(), finished, ...heading }) => ({
    ...heading,
    finished: finished ?? (await endsFinished(file)),
    recording: recordings.get(heading.name)?.recording,
    read: async () => new Blob([file, ...(await inBrowser("replayParts", (it) => it.getAll(partsOf(heading.name))))]),
    remove: () =>
      inBrowser(["replays", "replayParts"], (headings, parts) => {
        parts.delete(partsOf(heading.name));
        return headings.delete(heading.name);
      }),
  });
  return Promise.all((await headings()).map(open));
}
