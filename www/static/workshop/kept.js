// The tracks that people have imported or drawn.
import { causeOf } from "../dom.js";
import { keptTrack, placeTrack } from "../pkg/botyard_race_web.js";
import { trackStores } from "../storage.js";

/** @typedef {import("../pkg/botyard_race_web.js").TrackChoice} TrackChoice */
/** @typedef {TrackChoice & { id: string, store: import("../storage.js").TrackStore }} KeptTrack */

export class KeptTracks {
  #fromBridge;

  /** @param {boolean} fromBridge Whether a bridge served this page. */
  constructor(fromBridge) {
    this.#fromBridge = fromBridge;
  }

  /** One that does not open is left where it is, and named among the faults. */
  async list() {
    /** @type {KeptTrack[]} */
    const tracks = [];
    /** @type {string[]} */
    const faults = [];
    for (const store of await trackStores(this.#fromBridge)) {
      const ids = await store.ids().catch((error) => {
        faults.push(`Your tracks cannot be listed: ${causeOf(error)}`);
        return [];
      });
      const open = async (/** @type {string} */ id) => {
        try {
          tracks.push({ ...keptTrack(await store.read(id)), id, store });
        } catch (error) {
          faults.push(`The kept track ${id} does not open: ${causeOf(error)}`);
        }
      };
      await Promise.all(ids.map(open));
    }
    return { tracks: tracks.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true })), faults };
  }

  /**
   * Finds a track its id and a name of its own. Nothing is stored until `keep` is called.
   * @param {string} json
   * @param {object} [options]
   * @param {{ id: string }} [options.replaced] The kept track that this is a new state of.
   * @param {string} [options.name] In place of the file's own.
   * @param {import("../storage.js").TrackStore} [options.store] For a new track, in place of the usual one.
   */
  async place(json, { replaced, name, store } = {}) {
    const { tracks } = await this.list();
    const placing = placeTrack(
      json,
      replaced?.id,
      tracks.map(({ id, json }) => [id, json]),
      name,
    );
    const target =
      tracks.find(({ id }) => id === placing.id)?.store ?? store ?? (await trackStores(this.#fromBridge))[0];
    return {
      ...placing,
      async keep() {
        if (!placing.isKnown) await target.keep(placing.id, placing.json);
      },
    };
  }
}
