// Opens in the studio what an address, a file or a button asks for. The page loads this on demand.
import { causeOf } from "../dom.js";
import { choose } from "../question.js";
import { mergeWork, readExport } from "./backup.js";
import { closeCatalogue, lessonAfter, readFromSite, showCatalogue } from "./catalogue.js";
import { showFault } from "./panel.js";
import { chosenLanguage, takeChoiceFromAddress } from "./language-choice.js";
import { MAX_LESSON_BYTES, readLesson } from "./lesson.js";
import { fingerprint, pack, SHARED_PREFIX, unpack } from "./link.js";
import { openShare } from "./share.js";
import { Studio } from "./studio.js";
import { loadWork, visit, visitNotice, watchOtherTabs, workKey } from "./work.js";

/** @typedef {import("../game-page.js").GamePage} GamePage */

/** @type {Studio | undefined} */
let studio;
/** The address that was just picked from the list. For the site's own code, that is as good as a click on Run. */
let picked = "";

/**
 * @param {GamePage} shown
 * @param {(name: string) => Promise<GamePage | undefined>} turnTo
 */
export async function followAddress(shown, turnTo) {
  const [address, wasPicked] = [location.hash, picked === location.hash];
  picked = "";
  try {
    const { markdown, place, live, next, code } = await locate(address);
    const lesson = readLesson(markdown, chosenLanguage());
    const key = workKey(place, lesson.language);
    let fault;
    const work = await loadWork(key).catch((error) => void (fault = causeOf(error)));
    const others = lesson.languages.filter((language) => language !== lesson.language && !work);
    const kept = await Promise.all(others.map((language) => loadWork(workKey(place, language)).catch(() => undefined)));
    const workIn = others.find((_, index) => kept[index]);
    const game = location.hash === address && (await turnTo(lesson.game));
    if (!game) return;
    leave();
    if (!live) game.forLessons.setCamera(String(lesson.setup.camera ?? "track").toLowerCase());
    const link = code === undefined ? undefined : { title: lesson.title, code };
    studio = new Studio({ lesson, game, live, work, workIn, next, link, reopen, key: fault ? undefined : key });
    if (fault) showFault(`Your stored code does not open, and changes are not stored: ${fault}.`);
    if (wasPicked && !link && !lesson.setup.goal && lesson.bots.length && studio.isAsGiven) studio.run();
  } catch (error) {
    leave();
    history.replaceState(null, "", `#/${shown.name}`);
    await openCatalogue(
      shown,
      `${address.startsWith(SHARED_PREFIX) ? "This link" : "That lesson"} does not open: ${causeOf(error)}.`,
    );
  }
}

/** @param {string} address */
async function locate(address) {
  const [, kind, detail] = address.split("/");
  if (kind === "shared")
    return { markdown: await unpack(detail), place: `shared/${fingerprint(detail)}`, live: false, code: detail };
  if (kind !== "lesson") return { markdown: await readFromSite(`own-${kind}`), place: `own/${kind}`, live: true };
  const name = decodeURIComponent(detail).replace(/\.md$/i, "");
  const [markdown, next] = await Promise.all([readFromSite(name), lessonAfter(name)]);
  return { markdown, place: `lesson/${name}`, live: false, next };
}

export { closeCatalogue };

/** Opens the address afresh, because its work is now another. */
function reopen() {
  if (!studio) return;
  leave();
  dispatchEvent(new Event("hashchange"));
}

export function leave() {
  studio?.close();
  studio = undefined;
}

/**
 * @param {GamePage} shown
 * @param {string} [message]
 */
export function openCatalogue(shown, message = "") {
  if (location.hash === "#/lessons") history.replaceState(null, "", `#/${shown.name}`);
  return showCatalogue(message, {
    onPick: (address) => (picked = address === location.hash ? "" : address),
    onFile: (file) => openFile(file, shown),
    mayChangeLanguage: () => studio?.mayChangeLanguage() ?? true,
    onLanguage: () => (studio ? reopen() : openCatalogue(shown)),
    onEndVisit() {
      visit(undefined);
      reopen();
      openCatalogue(shown);
    },
  });
}

/**
 * @param {File} file
 * @param {GamePage} shown
 */
async function openWork(file, shown) {
  const given = await readExport(file);
  const text =
    "Merge adds its code, passes, tracks and lap records to those of this browser, for good. " +
    "Only look shows its passes and its code, and stores nothing. Choose that for somebody else's work.";
  const answer = await choose(`What should happen to ${file.name}?`, text, { merge: "Merge", look: "Only look" });
  if (!answer) return;
  const visited = answer === "look" ? { name: file.name, code: Object.fromEntries(given.code) } : undefined;
  const changesWork = visited || visitNotice();
  visit(visited);
  if (changesWork) reopen();
  const report = visited ? "" : await mergeWork(given, shown.session.fromBridge);
  if (report && studio?.key) studio.takeWork(await loadWork(studio.key));
  await openCatalogue(shown, report);
}

/**
 * A lesson, or a copy of someone's work. A lesson becomes a link, and so survives a reload.
 * @param {File} file
 * @param {GamePage} shown
 */
export async function openFile(file, shown) {
  try {
    if (/^\s*\{/.test(await file.slice(0, 100).text())) return await openWork(file, shown);
    const markdown = await file.slice(0, 2 * MAX_LESSON_BYTES + 4).text();
    const code = await pack(new Blob([markdown]));
    readLesson(markdown);
    location.hash = SHARED_PREFIX + code;
  } catch (error) {
    await openCatalogue(shown, `${file.name} does not open: ${causeOf(error)}.`);
  }
}

/** @param {GamePage} shown */
export function toggleCode(shown) {
  if (studio) studio.fold();
  else location.hash = `#/${shown.name}/code`;
}

/** @param {GamePage} shown */
export function share(shown) {
  const game = /** @type {import("./protocols.js").GameName} */ (shown.name);
  const bare = () => ({
    title: "A demonstration",
    text: "",
    game,
    language: chosenLanguage(),
    languages: [],
    setup: shown.forLessons.describe([]) ?? {},
    bots: [],
    hints: [],
  });
  return openShare(studio?.lesson ?? bare(), studio?.key ?? game, shown.session.status?.hosts[0]);
}

takeChoiceFromAddress();
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !studio || document.querySelector("dialog[open]"))
    return;
  event.preventDefault();
  if (!event.repeat) studio.run();
});
addEventListener("presenting", () => document.documentElement.classList.contains("presenting") && studio?.fold(true));
watchOtherTabs(async (key) => key === studio?.key && studio.takeWork(await loadWork(key).catch(() => undefined)));
