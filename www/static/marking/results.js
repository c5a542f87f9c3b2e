// Shows the results as the folder that the command line writes: its reports in a frame, and its files to download.
import { buildUrl } from "../build-url.js";
import { create, find } from "../dom.js";
import { download } from "../download.js";
import { zip } from "../pkg/botyard_referee_web.js";

const FIRST_PAGES = ["overview.html", "report.html"];

/** @type {import("./kept.js").Files} */
let files = new Map();
/** @type {HTMLIFrameElement | undefined} */
let frame;

/** @param {string} name @param {BlobPart} bytes */
function watch(name, bytes) {
  // So that Back returns to the results.
  history.pushState(null, "", "#/");
  dispatchEvent(new CustomEvent("open-replay", { detail: new File([bytes], name) }));
}

/** @param {string} path */
function follow(path) {
  const [bytes, name] = [files.get(path), path.replace(/.*\//, "")];
  if (!bytes) return;
  if (path.endsWith(".botyard")) return watch(name, bytes);
  if (!path.endsWith(".html")) return download(name, new Blob([bytes]));
  const fresh = (frame = create("iframe", {
    title: name,
    sandbox: "allow-scripts",
    allow: "fullscreen *",
    src: buildUrl("report.html"),
  }));
  fresh.addEventListener("load", () => fresh.contentWindow?.postMessage(new TextDecoder().decode(bytes), "*"), {
    once: true,
  });
  find("#marking-report").replaceChildren(fresh);
  find("#marking-back").hidden = FIRST_PAGES.includes(path);
}

addEventListener("message", ({ source, data }) => {
  if (!frame || source !== frame.contentWindow) return;
  const [, base64] = String(data.path).match(/^data:.*?,(.*)/) ?? [];
  if (base64)
    watch(
      String(data.name),
      Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)),
    );
  else follow(String(data.path));
});

/**
 * @param {import("./kept.js").Files | undefined} results
 * @param {string} [stem] Of the zip's name.
 */
export function showResults(results, stem) {
  [files, frame] = [results ?? new Map(), undefined];
  [find("#marking-results").hidden, find("#marking-empty").hidden] = [!results, Boolean(results)];
  find("#marking-report").replaceChildren();
  const showFirst = () => FIRST_PAGES.forEach(follow);
  /** @type {(label: string, onclick: () => void) => HTMLElement} */
  const button = (label, onclick) => Object.assign(create("button", {}, label), { onclick });
  const sheets = [...files.keys()]
    .filter((path) => path.endsWith(".csv"))
    .map((path) => button(path, () => follow(path)));
  const everything = () => download(`${stem}-results.zip`, new Blob([/** @type {BlobPart} */ (zip(files))]));
  find("#marking-downloads").replaceChildren(...sheets, button("Download everything", everything));
  find("#marking-back").onclick = showFirst;
  showFirst();
}
