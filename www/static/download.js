// Saves a file that the page has made.
import { buildUrl } from "./build-url.js";
import { create } from "./dom.js";

const KEPT_MS = 60_000;

/**
 * @param {string} name
 * @param {string | Blob} content
 */
export function download(name, content) {
  const file = new Blob([content], { type: "application/octet-stream" });
  if (isSecureContext) {
    const href = URL.createObjectURL(file);
    create("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
    return;
  }
  // Chromium holds back most kinds of file that a plain-http page saves, but not those of a frame without an origin.
  const sandbox = "allow-scripts allow-downloads";
  const frame = create("iframe", { hidden: "hidden", sandbox, src: buildUrl("download.html") });
  frame.onload = () => frame.contentWindow?.postMessage({ name, file }, "*");
  document.body.append(frame);
  setTimeout(() => frame.remove(), KEPT_MS);
}
