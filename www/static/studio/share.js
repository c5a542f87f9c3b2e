// The dialog that makes a link, or a lesson file, of what is on show.
import { addDialog } from "../dialogs.js";
import { causeOf, find, html } from "../dom.js";
import { download } from "../download.js";
import { inBrowser, keepWork } from "../storage.js";
import { readLesson, writeLesson } from "./lesson.js";
import { pack, SHARED_PREFIX } from "./link.js";

/** The keys under which the drafts' store has what was typed here. */
export const DESCRIPTION_PREFIX = "description/";

const dialog = addDialog(html`
  <dialog id="share" aria-labelledby="share-title">
    <div class="title">
      <h2 id="share-title">Share this</h2>
    </div>
    <p>The link holds the game, the track or map, the cars, the sensors, the camera and the open code.</p>
    <div class="fields">
      <label>Title <input maxlength="100" /></label>
      <label>What to look for, in Markdown <textarea rows="3"></textarea></label>
    </div>
    <div class="snippet"><code id="share-link"></code></div>
    <footer>
      <p role="alert"></p>
      <button id="share-file">Save as a lesson file</button>
    </footer>
  </dialog>
`);

/**
 * @param {import("./lesson.js").Lesson} lesson
 * @param {string} place What is being shared. Each place has its own title and text.
 * @param {string} [host] How other machines reach the bridge.
 */
export async function openShare(lesson, place, host) {
  const key = DESCRIPTION_PREFIX + place;
  const typed = (await inBrowser("drafts", (store) => store.get(key)).catch(() => undefined)) ?? lesson;
  const [title, text] = [find("input", HTMLInputElement, dialog), find("textarea", HTMLTextAreaElement, dialog)];
  const markdown = () => writeLesson({ ...lesson, title: title.value.trim() || lesson.title, text: text.value });
  const showLink = async () => {
    const [written, link, message] = [markdown(), find("#share-link"), find("[role=alert]", HTMLElement, dialog)];
    try {
      const url = new URL(SHARED_PREFIX + (await pack(new Blob([written]))), location.href);
      readLesson(written);
      url.hostname = host ?? url.hostname;
      if (written === markdown()) [link.textContent, message.textContent] = [url.href, ""];
    } catch (error) {
      [link.textContent, message.textContent] = ["", `No link can hold this: ${causeOf(error)}.`];
    }
  };
  [title.value, text.value, find("#share-link").textContent] = [typed.title, typed.text, ""];
  dialog.oninput = async () => {
    const storing = keepWork("drafts", key, { title: title.value, text: text.value }).then(() => "", causeOf);
    await showLink();
    if (await storing)
      find("[role=alert]", HTMLElement, dialog).append(`The browser does not store this text: ${await storing}`);
  };
  find("#share-file").onclick = () => download("lesson.md", markdown());
  if (!dialog.open) dialog.showModal();
  return showLink();
}
