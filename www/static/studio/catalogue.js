// The dialog that lists the site's lessons and demonstrations, as lessons/index.md has them.
import { Lexer } from "marked";
import { addDialog } from "../dialogs.js";
import { causeOf, create, download, find, html } from "../dom.js";
import { exportWork } from "./backup.js";
import { loadWork } from "./work.js";

/** @typedef {{ name: string, title: string, about: string }} Entry */

/** A link or a file's bare name, perhaps in bold, and what it is about. */
const ENTRY = /^[*_`]*(?:\[(.+?)\]\(<?(?:\.\/)?(.+?)(?:\.md)?>?\)|(.+?)\.md)[*_`\s:–—-]*(.*)/is;

const dialog = addDialog(html`
  <dialog id="lessons" aria-labelledby="lessons-title">
    <div class="title">
      <h2 id="lessons-title">Lessons and demonstrations</h2>
    </div>
    <p id="lessons-message" role="alert"></p>
    <div id="lessons-list"></div>
    <footer>
      <p>Your code, progress, tracks and lap records stay in this browser.</p>
      <button id="work-export">Export my work</button>
      <button id="work-import">Import work or a lesson</button>
      <input type="file" hidden />
    </footer>
  </dialog>
`);
const say = (/** @type {string} */ text) => (find("#lessons-message").textContent = text);
const addressOf = (/** @type {Entry} */ { name }) => `#/lesson/${encodeURIComponent(name)}`;

/** @param {string} name Of a file in lessons/, without its extension. */
export async function readFromSite(name) {
  const response = await fetch(`lessons/${encodeURIComponent(name)}.md`, { cache: "no-cache" });
  if (!response.ok) throw new Error(`this site has no lessons/${name}.md`);
  return response.text();
}

async function readCourses() {
  /** @type {{ heading: string, entries: Entry[] }[]} */
  const courses = [{ heading: "", entries: [] }];
  for (const token of /** @type {import("marked").MarkedToken[]} */ (Lexer.lex(await readFromSite("index")))) {
    if (token.type === "heading") courses.push({ heading: token.text, entries: [] });
    const items = token.type === "list" ? token.items.map(({ text }) => text.match(ENTRY)) : [];
    for (const [, title, file, bare, about] of items.filter((item) => item !== null)) {
      courses.at(-1)?.entries.push({
        name: bare ?? decodeURIComponent(file.replace(/%(?![\da-f]{2})/gi, "%25")),
        title: title ?? bare,
        about,
      });
    }
  }
  return courses.filter(({ entries }) => entries.length > 0);
}

/** @param {string} name */
export async function lessonAfter(name) {
  const entries = (await readCourses().catch(() => [])).flatMap(({ entries }) => entries);
  const next = entries.find((_, index) => entries[index - 1]?.name === name);
  return next && addressOf(next);
}

export const closeCatalogue = () => dialog.close();

/**
 * @param {string} message
 * @param {{ onPick: (address: string) => void, onFile: (file: File) => void }} actions
 */
export async function showCatalogue(message, { onPick, onFile }) {
  const card = async (/** @type {Entry} */ entry) => {
    const best = (await loadWork(`lesson/${entry.name}`).catch(() => undefined))?.best;
    const passed = best === undefined ? [] : [create("small", {}, `✓ Passed in ${best.toFixed(1)} s`)];
    const link = create(
      "a",
      { href: addressOf(entry) },
      create("strong", {}, entry.title),
      create("span", {}, entry.about),
      ...passed,
    );
    link.onclick = () => (onPick(addressOf(entry)), dialog.close());
    return create("li", {}, link);
  };
  const section = async (/** @type {{ heading: string, entries: Entry[] }} */ { heading, entries }) =>
    create("section", {}, create("h3", {}, heading), create("ol", {}, ...(await Promise.all(entries.map(card)))));
  say(message);
  const courses = await readCourses().catch((error) => (say(`${message} There is no list: ${causeOf(error)}.`), []));
  find("#lessons-list").replaceChildren(...(await Promise.all(courses.map(section))));

  const chooser = find("input", HTMLInputElement, dialog);
  find("#work-import").onclick = () => chooser.click();
  chooser.onchange = () => {
    for (const file of chooser.files ?? []) onFile(file);
    chooser.value = "";
  };
  find("#work-export").onclick = () =>
    exportWork().then(
      (json) => download(`${new Date().toISOString().slice(0, 10)}.botyard-work`, json),
      (error) => say(`Your work cannot be read: ${causeOf(error)}`),
    );
  if (!dialog.open) dialog.showModal();
}
