// The dialog that makes a link, or a lesson file, of what is on show.
import { addDialog } from "../dialogs.js";
import { causeOf, download, find, html } from "../dom.js";
import { writeLesson } from "./lesson.js";
import { pack, SHARED_PREFIX } from "./link.js";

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
 * @param {string} [host] How other machines reach the bridge.
 */
export function openShare(lesson, host) {
  const [title, text] = [find("input", HTMLInputElement, dialog), find("textarea", HTMLTextAreaElement, dialog)];
  const markdown = () => writeLesson({ ...lesson, title: title.value.trim() || lesson.title, text: text.value });
  const showLink = async () => {
    const [written, link, message] = [markdown(), find("#share-link"), find("[role=alert]", HTMLElement, dialog)];
    try {
      const url = new URL(SHARED_PREFIX + (await pack(new Blob([written]))), location.href);
      url.hostname = host ?? url.hostname;
      if (written === markdown()) [link.textContent, message.textContent] = [url.href, ""];
    } catch (error) {
      [link.textContent, message.textContent] = ["", `No link can hold this: ${causeOf(error)}.`];
    }
  };
  [title.value, text.value, find("#share-link").textContent] = [lesson.title, lesson.text, ""];
  dialog.oninput = showLink;
  find("#share-file").onclick = () => download("lesson.md", markdown());
  dialog.showModal();
  return showLink();
}
