// Runs the importer, whose wasm is loaded only with this worker.
import { buildUrl } from "../build-url.js";
import init, { importTrack } from "../pkg/botyard_import_web.js";

const ready = fetch(buildUrl("pkg/botyard_import_web_bg.wasm")).then(async (file) =>
  init({ module_or_path: await file.arrayBuffer() }),
);

addEventListener("message", async ({ data: { bytes, name, options } }) => {
  try {
    await ready;
    postMessage({ imported: importTrack(new Uint8Array(bytes), name, options) });
  } catch (error) {
    // The importer refuses with a plain Error. After any other, it cannot be trusted with the next file.
    postMessage({
      refusal: error instanceof Error ? error.message : String(error),
      spent: error?.constructor !== Error,
    });
  }
});
