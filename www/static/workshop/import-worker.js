// Runs the importer, whose wasm is loaded only with this worker.
import { buildUrl } from "../build-url.js";
import init, { importFile } from "../pkg/botyard_import_web.js";

const ready = fetch(buildUrl("pkg/botyard_import_web_bg.wasm")).then(async (file) =>
  init({ module_or_path: await file.arrayBuffer() }),
);

addEventListener("message", async ({ data: { bytes, name, options } }) => {
  try {
    await ready;
    postMessage(importFile(new Uint8Array(bytes), name, options));
  } catch (error) {
    // A refusal is returned, so this is a failure, after which the importer cannot be trusted with the next file.
    postMessage({ refusal: error instanceof Error ? error.message : String(error), fields: [], spent: true });
  }
});
