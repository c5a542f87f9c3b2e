// Runs the importer, whose wasm is loaded only with this worker.
import { buildUrl } from "../build-url.js";
import init, { importFiles } from "../pkg/botyard_import_web.js";

const ready = fetch(buildUrl("pkg/botyard_import_web_bg.wasm")).then((file) =>
  // Compiled as it arrives, whatever type the server gives it.
  init({ module_or_path: new Response(file.body, { headers: { "content-type": "application/wasm" } }) }),
);

addEventListener("message", async ({ data: { files, options } }) => {
  try {
    await ready;
    postMessage(importFiles(files, options));
  } catch (error) {
    // A refusal is returned, so this is a failure, after which the importer cannot be trusted with the next file.
    postMessage({ refusal: error instanceof Error ? error.message : String(error), fields: [], spent: true });
  }
});
