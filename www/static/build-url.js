// Finds the files of the build that this page was loaded with, even once a newer build has been published.

/**
 * The bundler puts every script at the top of the build's folder.
 * @param {string} path
 */
export const buildUrl = (path) => new URL(path, import.meta.url).href;
