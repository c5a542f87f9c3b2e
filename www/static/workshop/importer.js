// Imports files in a worker, so that a large one never holds up the page.
import { buildUrl } from "../build-url.js";
import { Workshop } from "../pkg/botyard_race_web.js";

/** @typedef {import("../pkg/botyard_import_web.js").ImportOutcome} Outcome */

/** @type {Worker | undefined} */
let worker;
/** Settles the import that is running. @type {((outcome?: Outcome) => void) | undefined} */
let settle;

function stop() {
  worker?.terminate();
  worker = undefined;
}

/** Starts loading the importer. */
export function warmImporter() {
  return (worker ??= new Worker(buildUrl("import-worker.js"), { type: "module" }));
}

/**
 * Enough of a file for the importer to read it, or to see that it is too large.
 * @param {File} file
 */
export const readStart = (file) => file.slice(0, Workshop.maxFileBytes() + 1).arrayBuffer();

/**
 * Resolves with nothing if a later import takes over.
 * @param {{ bytes: ArrayBuffer, name: string }[]} files
 * @param {[string, string][]} options
 * @returns {Promise<Outcome | undefined>}
 */
export function importFiles(files, options) {
  if (settle) stop();
  settle?.();
  return new Promise((resolve) => {
    const done = (settle = (/** @type {Outcome | undefined} */ outcome) => {
      settle = undefined;
      resolve(outcome);
    });
    const running = warmImporter();
    running.onmessage = ({ data }) => {
      if (data.spent) stop();
      done(data);
    };
    running.onerror = (event) => {
      event.preventDefault();
      stop();
      done({ refusal: "the importer could not be loaded", fields: [] });
    };
    running.postMessage({ files, options });
  });
}
