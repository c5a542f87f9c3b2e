// What this tab was showing, so that a reload can show it again. Nothing that a person has made belongs here.

const PREFIX = "botyard-1/";

export const wasReloaded = performance
  .getEntriesByType("navigation")
  .some((it) => "type" in it && it.type === "reload");

/** @param {string} key */
export function remembered(key) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    sessionStorage.removeItem(PREFIX + key);
    sessionStorage.setItem(PREFIX + key, JSON.stringify(value ?? null));
  } catch {
    // The storage is full or turned off, so a reload starts afresh.
  }
}
