// Says why the page has stopped, in place of a frozen picture.
import { find } from "./dom.js";

const RETRY_MS = 1500;
const dialog = find("#stopped", HTMLDialogElement);
let failed = false;
/** Ends the wait for a lost bridge. */
let waiting = new AbortController();

/**
 * @param {string} title
 * @param {string} text
 */
function show(title, text) {
  find("#stopped-title").textContent = title;
  find("#stopped-text").textContent = text;
  find("#stopped-alone").hidden = failed;
  if (!dialog.open) dialog.showModal();
}

/** @param {unknown} cause */
export function showFailure(cause) {
  // The first error is the cause, and the rest follow from it.
  if (failed) return;
  failed = true;
  show("Botyard has stopped", `${cause}\n\nReload the page to go on.`);
}

export function showLostBridge() {
  if (dialog.open) return;
  show("The bridge is gone", "It has stopped, or the network is down. This page reconnects as soon as it is back.");
  const { signal } = (waiting = new AbortController());
  const timer = setInterval(() => {
    fetch(".", { method: "HEAD", signal }).then(
      (response) => response.ok && !signal.aborted && location.reload(),
      () => {},
    );
  }, RETRY_MS);
  signal.onabort = () => clearInterval(timer);
}

addEventListener("error", (event) => showFailure(event.message));
addEventListener("unhandledrejection", (event) => showFailure(event.reason));
find("#stopped-reload").onclick = () => location.reload();
find("#stopped-alone").onclick = () => {
  waiting.abort();
  dialog.close();
  dispatchEvent(new Event("go-alone"));
};
