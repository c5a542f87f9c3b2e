// The dialog that lists the site's lessons and demonstrations, as lessons/index.md has them.
import { Lexer } from "marked";
import { addDialog } from "../dialogs.js";
import { causeOf, create, find, html } from "../dom.js";
import { download } from "../download.js";
import { isPersistent } from "../storage.js";
import { exportWork } from "./backup.js";
import { chosenLanguage, showLanguages } from "./language-choice.js";
import { ALL_LANGUAGES, LANGUAGE_NAMES } from "./language-names.js";
import { SHARED_PREFIX } from "./link.js";
import { allWork, languageOfKey, visitNotice, workKey } from "./work.js";

/** @typedef {{ name: string, title: string, about: string }} Entry */

/** A link or a file's bare name, perhaps in bold, and what it is about. */
const ENTRY = /^[*_`]*(?:\[(.+?)\]\(<?(?:\.\/)?(.+?)(?:\.md)?>?\)|(.+?)\.md)[*_`\s:–—-]*(.*)/is;

const dialog = addDialog(html`
  <dialog id="lessons" aria-labelledby="lessons-title">
    <div class="title">
      <h2 id="lessons-title">Lessons and demonstrations</h2>
      <div class="segments" id="lessons-language" role="group" aria-label="Language"></div>
    </div>
    <p id="lessons-message" role="alert"></p>
    <p id="lessons-visit" class="visit"><span></span> <button>Back to my work</button></p>
    <div id="lessons-list"></div>
    <footer>
      <p id="work-note"></p>
      <a class="button" href="#/marking">Mark hand-ins</a>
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

/** The list is noted in the browser's history, so that Back from a lesson returns to it. */
const noteOpen = (/** @type {boolean} */ listsLessons) => history.replaceState({ listsLessons }, "");
dialog.onclose = () => dialog.open || noteOpen(false);

export const closeCatalogue = () => history.state?.listsLessons || dialog.close();

/** @typedef {{ title: string, about: string, best?: number, address?: string, onclick?: () => void }} Card */

/**
 * @param {[string, import("./work.js").Work][]} works
 * @returns {Card[]}
 */
function sharedCards(works) {
  return works.map(([key, { link, bots, best }]) => {
    const names = bots.map(({ name }) => name).join(", ");
    const { title: language } = LANGUAGE_NAMES[languageOfKey(key)];
    if (link)
      return { title: link.title, about: `Code of ${names} in ${language}`, best, address: SHARED_PREFIX + link.code };
    // An earlier Botyard stored the code without its link.
    const code = bots.map(({ name, code }) => `// ${JSON.stringify(name)}\n${code}\n`).join("\n");
    const about = "Open its link again to go on, or click here to download the code";
    return { title: `Code of ${names}`, about, best, onclick: () => download("code.js", code) };
  });
}

/**
 * @param {string} message
 * @param {object} actions
 * @param {(address: string) => void} actions.onPick
 * @param {(file: File) => void} actions.onFile
 * @param {() => void} actions.onEndVisit
 * @param {() => unknown} actions.mayChangeLanguage
 * @param {() => void} actions.onLanguage
 */
export async function showCatalogue(message, { onPick, onFile, onEndVisit, mayChangeLanguage, onLanguage }) {
  const card = (/** @type {Card} */ { title, about, best, address, onclick }) => {
    const passed = best === undefined ? [] : [create("small", {}, `✓ Passed in ${best.toFixed(1)} s`)];
    const content = [create("strong", {}, title), create("span", {}, about), ...passed];
    if (!address) return create("li", {}, Object.assign(create("button", {}, ...content), { onclick }));
    const link = create("a", { href: address }, ...content);
    link.onclick = ({ ctrlKey, metaKey, shiftKey, altKey }) => {
      // With one of these keys, the link opens somewhere else.
      if (ctrlKey || metaKey || shiftKey || altKey) return;
      onPick(address);
      dialog.close();
    };
    return create("li", {}, link);
  };
  const section = (/** @type {string} */ heading, /** @type {Card[]} */ cards) =>
    cards.length ? create("section", {}, create("h3", {}, heading), create("ol", {}, ...cards.map(card))) : "";
  const address = location.hash;
  noteOpen(true);
  say(message);
  const courses = await readCourses().catch((error) => (say(`${message} There is no list: ${causeOf(error)}.`), []));
  const works = new Map(await allWork().catch(() => []));
  const lessonCard = (/** @type {Entry} */ entry) => ({
    ...entry,
    address: addressOf(entry),
    best: ALL_LANGUAGES.flatMap((language) => works.get(workKey(`lesson/${entry.name}`, language))?.best ?? [])
      .sort((a, b) => a - b)
      .at(0),
  });
  find("#lessons-list").replaceChildren(
    ...courses.map(({ heading, entries }) => section(heading, entries.map(lessonCard))),
    section(
      "Work in shared links and lesson files",
      sharedCards([...works].filter(([key]) => key.startsWith("shared/"))),
    ),
  );
  showLanguages(find("#lessons-language"), ALL_LANGUAGES, chosenLanguage(), mayChangeLanguage, onLanguage);
  find("#lessons-visit").hidden = !visitNotice();
  find("#lessons-visit span").textContent = visitNotice() ?? "";
  find("#lessons-visit button").onclick = onEndVisit;
  const risk = (await isPersistent()) ? "" : " It may clear them when its disk runs low, so export them now and then.";
  find("#work-note").textContent = `Your code, progress, tracks and lap records stay in this browser.${risk}`;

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
  if (!dialog.open && location.hash === address) dialog.showModal();
}
