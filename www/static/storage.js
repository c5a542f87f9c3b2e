// What outlives the page. The browser's own store always works, and files go to the bridge if it takes them.

/**
 * A place for track files.
 * @typedef {object} TrackStore
 * @property {() => Promise<string[]>} ids
 * @property {(id: string) => Promise<string>} read
 * @property {(id: string, json: string) => Promise<unknown>} keep
 * @property {(id: string) => Promise<unknown>} remove
 */

const DATABASE_VERSION = 3;
const STORES = /** @type {const} */ (["tracks", "drafts", "replays", "records", "code"]);
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
const openDatabase = () =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open("botyard", DATABASE_VERSION);
    request.onupgradeneeded = () => {
      const missing = STORES.filter((name) => !request.result.objectStoreNames.contains(name));
      for (const name of missing) request.result.createObjectStore(name);
    };
    request.onsuccess = () => {
      // Or this tab would hold up a newer page in another.
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
    request.onerror = () => reject(request.error);
  });

/**
 * Resolves once the change is stored.
 * @template T
 * @param {(typeof STORES)[number]} store
 * @param {(store: IDBObjectStore) => IDBRequest<T>} use
 * @returns {Promise<T>}
 */
export async function inBrowser(store, use) {
  const transaction = (await (database ??= openDatabase())).transaction(store, "readwrite");
  const request = use(transaction.objectStore(store));
  // Now, or a reload in the next moment would abort it.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @type {TrackStore} */
const browserTracks = {
  ids: async () => (await inBrowser("tracks", (store) => store.getAllKeys())).map(String),
  read: (id) => inBrowser("tracks", (store) => store.get(id)),
  keep: (id, json) => inBrowser("tracks", (store) => store.put(json, id)),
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
  keep: (_, body) => ask("tracks", { method: "POST", body }),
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
