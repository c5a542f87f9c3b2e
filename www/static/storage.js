// What outlives the page. The browser's own store always works, and files go to the bridge if it takes them.

/**
 * A place for track files.
 * @typedef {object} TrackStore
 * @property {() => Promise<string[]>} ids
 * @property {(id: string) => Promise<string>} read
 * @property {(id: string, json: string) => Promise<unknown>} keep
 * @property {(id: string) => Promise<unknown>} remove
 */

const DATABASE_VERSION = 4;
const STORES = /** @type {const} */ (["tracks", "drafts", "replays", "replayParts", "records", "code"]);
/** @type {Promise<boolean> | undefined} */
let persisting;

/** @typedef {(typeof STORES)[number]} StoreName */

/**
 * Gives the function that uses a database's stores, and resolves once the change is stored. With several stores, all
 * of the change is stored or none of it.
 * @template {string} Name
 * @param {string} title
 * @param {number} version
 * @param {readonly Name[]} stores
 * @returns {<T>(names: Name | Name[], use: (...stores: IDBObjectStore[]) => IDBRequest<T>) => Promise<T>}
 */
export function browserDatabase(title, version, stores) {
  /** @type {Promise<IDBDatabase> | undefined} */
  let database;
  /** @returns {Promise<IDBDatabase>} */
  const open = () =>
    new Promise((resolve, reject) => {
      const request = indexedDB.open(title, version);
      request.onupgradeneeded = () => {
        const missing = stores.filter((name) => !request.result.objectStoreNames.contains(name));
        for (const name of missing) request.result.createObjectStore(name);
      };
      request.onsuccess = () => {
        // Or this tab would hold up a newer page in another.
        request.result.onversionchange = () => request.result.close();
        resolve(request.result);
      };
      request.onerror = () => reject(request.error);
    });
  return async (names, use) => {
    const transaction = (await (database ??= open())).transaction(names, "readwrite");
    const request = use(...[names].flat().map((name) => transaction.objectStore(String(name))));
    // Now, or a reload in the next moment would abort it.
    transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  };
}

export const inBrowser = browserDatabase("botyard", DATABASE_VERSION, STORES);

/**
 * Stores something that a person has made, and asks the browser not to clear it when the disk runs low.
 * @param {StoreName} name
 * @param {string} key
 * @param {unknown} value
 */
export function keepWork(name, key, value) {
  persisting ??= navigator.storage?.persist().catch(() => false);
  return inBrowser(name, (store) => store.put(value, key));
}

/** A page on a plain-http address cannot even ask for that. */
export const isPersistent = async () => (await navigator.storage?.persisted().catch(() => false)) ?? false;

/**
 * @param {StoreName} name
 * @param {string} [prefix] Of the keys.
 * @returns {Promise<[string, any][]>}
 */
export async function storedEntries(name, prefix = "") {
  const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
  /** @type {IDBRequest<IDBValidKey[]> | undefined} */
  let keys;
  const values = await inBrowser(name, (store) => ((keys = store.getAllKeys(range)), store.getAll(range)));
  return values.map((value, index) => [String(keys?.result[index]), value]);
}

/** @type {TrackStore} */
export const browserTracks = {
  ids: async () => (await inBrowser("tracks", (store) => store.getAllKeys())).map(String),
  read: (id) => inBrowser("tracks", (store) => store.get(id)),
  keep: (id, json) => keepWork("tracks", id, json),
  remove: (id) => inBrowser("tracks", (store) => store.delete(id)),
};

/**
 * @param {string} path
 * @param {RequestInit} [init]
 */
export async function ask(path, init) {
  const response = await fetch(path, init);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @type {TrackStore} */
const bridgeTracks = {
  ids: async () => (await ask("tracks")).json(),
  read: async (id) => (await ask(`tracks/${encodeURIComponent(id)}`)).text(),
  keep: (id, body) => ask(`tracks/${encodeURIComponent(id)}`, { method: "PUT", body }),
  remove: (id) => ask(`tracks/${encodeURIComponent(id)}`, { method: "DELETE" }),
};

/**
 * A page on another machine, or one whose bridge is gone, has only the browser's store.
 * @param {boolean} fromBridge Whether a bridge served this page.
 * @param {"tracks" | "replays"} path
 */
export async function bridgeKeeps(fromBridge, path) {
  const answer = fromBridge ? await fetch(path).catch(() => undefined) : undefined;
  return answer !== undefined && ![403, 404].includes(answer.status);
}

/**
 * New tracks go on the first.
 * @param {boolean} fromBridge
 */
export const trackStores = async (fromBridge) =>
  (await bridgeKeeps(fromBridge, "tracks")) ? [bridgeTracks, browserTracks] : [browserTracks];
