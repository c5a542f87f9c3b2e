// Loads a game's wasm when it is first wanted, so that a visit pays for one game.
import { buildUrl } from "./build-url.js";
import { isPresenting } from "./present.js";

/** @typedef {typeof import("./pkg/botyard_race_web.js")} Bindings */

/**
 * What every game's wasm exports, from whichever has loaded.
 * @type {Pick<Bindings, "isReplay" | "isFinishedReplay" | "replayLabel" | "replayLimits">}
 */
export let common;
/** @type {Record<string, Promise<WebAssembly.Module>>} */
const modules = {};

/** @param {string} game */
export const loadWasm = (game) => (modules[game] ??= load(game));

/** @param {string} game */
async function load(game) {
  // Compiled from bytes, since streaming depends on the server's content type.
  const compiling = fetch(buildUrl(`pkg/botyard_${game}_web_bg.wasm`)).then(async (file) =>
    WebAssembly.compile(await file.arrayBuffer()),
  );
  /** @type {[WebAssembly.Module, Bindings]} */
  const [module, bindings] = await Promise.all([compiling, import(buildUrl(`pkg/botyard_${game}_web.js`))]);
  await startWasm(bindings, module);
  return module;
}

/**
 * @param {Bindings} bindings
 * @param {WebAssembly.Module | BufferSource} module
 */
export async function startWasm(bindings, module) {
  await bindings.default({ module_or_path: module });
  const followTheme = () => bindings.setLightTheme(isPresenting());
  followTheme();
  addEventListener("presenting", followTheme);
  common = bindings;
}
