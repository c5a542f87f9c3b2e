// The page as a viewer of one replay, inside a notebook's frame or a show's. It has no worker, since replays play on this thread.
import "./dialogs.js";
import { find } from "./dom.js";
import { drawGame } from "./frames.js";
import { startWasm } from "./wasm.js";

/** Stands in for the live game, which a viewer does not have. */
class NoSession extends EventTarget {
  fromBridge = false;
  send() {}
  notify() {}
}

/**
 * Shows each replay that the window around it posts.
 * @param {string} name
 * @param {import("./wasm.js").Bindings} bindings
 * @param {BufferSource} wasm
 * @param {(session: any) => import("./game-page.js").GamePage} start
 */
export async function showReplays(name, bindings, wasm, start) {
  await startWasm(bindings, wasm);
  for (const part of document.querySelectorAll("main")) Object.assign(part, { hidden: part.id !== name, inert: false });
  find(`#${name} header`).prepend(find(".masthead"));
  const game = start(new NoSession());
  drawGame(() => game);
  addEventListener("message", async ({ source, data }) => {
    if (source !== parent) return;
    document.documentElement.classList.toggle("show", Boolean(data.isShow));
    document.documentElement.classList.toggle("presenting", Boolean(data.isShow));
    dispatchEvent(new Event("presenting"));
    await game.replays.open(new File([data.bytes], data.name));
    if (data.isShow && name === "race") find('#cameras [value="action"]').click();
  });
  parent.postMessage("ready", "*");
}
