// The tracks that people have imported or drawn.
import { causeOf } from "../dom.js";
import { keptTrack } from "../pkg/botyard_race_web.js";
import { trackStores } from "../storage.js";

/** @typedef {import("../pkg/botyard_race_web.js").TrackChoice} TrackChoice */
/** @typedef {TrackChoice & { remove: () => Promise<unknown> }} KeptTrack */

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
          tracks.push({ ...keptTrack(await store.read(id)), remove: () => store.remove(id) });
        } catch (error) {
          faults.push(`The kept track ${id} does not open: ${causeOf(error)}`);
        }
      };
      await Promise.all(ids.map(open));
    }
    return { tracks: tracks.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true })), faults };
  }

  /**
   * A track never takes the place of another, unless it is a later state of it under the same name.
   * @param {{ id: string, name: string }} track
   * @param {string} [earlierId]
   */
  async placeFor({ id, name }, earlierId) {
    const others = (await this.list()).tracks.filter((other) => other.id !== id);
    const replaced = others.find((other) => other.id === earlierId && other.name === name);
    const road = (/** @type {string} */ id) => id.split("-").at(-1);
    const isFree = (/** @type {string} */ name) =>
      others.every((other) => other === replaced || other.name !== name || road(other.id) === road(id));
    let freeName = name;
    for (let number = 2; !isFree(freeName); number++) freeName = `${name} ${number}`;
    return { name: freeName, replaced };
  }

  /**
   * @param {string} id
   * @param {string} json
   */
  async keep(id, json) {
    const [store] = await trackStores(this.#fromBridge);
    await store.keep(id, json);
  }
}
