// Opens in the studio what an address, a file or a button asks for. The page loads this on demand.
import { causeOf } from "../dom.js";
import { importWork } from "./backup.js";
import { closeCatalogue, lessonAfter, readFromSite, showCatalogue } from "./catalogue.js";
import { showFault } from "./panel.js";
import { MAX_LESSON_BYTES, readLesson } from "./lesson.js";
import { fingerprint, pack, SHARED_PREFIX, unpack } from "./link.js";
import { openShare } from "./share.js";
import { Studio } from "./studio.js";
import { loadWork, watchOtherTabs } from "./work.js";

/** @typedef {import("../game-page.js").GamePage} GamePage */

/** @type {Studio | undefined} */
let studio;
/** Whether the next lesson was picked from the site's own list, which is as good as a click on Run. */
let picked = false;

/**
 * @param {GamePage} shown
 * @param {(name: string) => Promise<GamePage | undefined>} turnTo
 */
export async function followAddress(shown, turnTo) {
  const [address, wasPicked] = [location.hash, picked];
  picked = false;
  try {
    const { markdown, key, live, next } = await locate(address);
    const lesson = readLesson(markdown);
    let fault;
    const work = await loadWork(key).catch((error) => void (fault = causeOf(error)));
    const game = location.hash === address && (await turnTo(lesson.game));
    if (!game) return;
    leave();
    if (!live) game.forLessons.setCamera(String(lesson.setup.camera ?? "track").toLowerCase());
    closeCatalogue();
    studio = new Studio({ lesson, game, live, work, next, key: fault ? undefined : key });
    if (fault) showFault(`Your stored code does not open, and changes are not stored: ${fault}.`);
    if (wasPicked && !lesson.setup.goal && lesson.bots.length) studio.run();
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
  const [, place, detail] = address.split("/");
  if (place === "shared") return { markdown: await unpack(detail), key: `shared/${fingerprint(detail)}`, live: false };
  if (place !== "lesson") return { markdown: await readFromSite(`own-${place}`), key: `own/${place}`, live: true };
  const name = decodeURIComponent(detail).replace(/\.md$/i, "");
  const [markdown, next] = await Promise.all([readFromSite(name), lessonAfter(name)]);
  return { markdown, key: `lesson/${name}`, live: false, next };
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
  const onPick = (/** @type {string} */ address) => (picked = address !== location.hash);
  return showCatalogue(message, { onPick, onFile: (file) => openFile(file, shown) });
}

/**
 * A lesson, or a copy of someone's work. A lesson becomes a link, and so survives a reload.
 * @param {File} file
 * @param {GamePage} shown
 */
export async function openFile(file, shown) {
  try {
    if (/^\s*\{/.test(await file.slice(0, 100).text())) {
      const report = await importWork(file);
      if (studio?.key) studio.takeWork(await loadWork(studio.key));
      return await openCatalogue(shown, report);
    }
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
  const game = /** @type {import("./program.js").GameName} */ (shown.name);
  const bare = () => ({
    title: "A demonstration",
    text: "",
    game,
    setup: shown.forLessons.describe([]) ?? {},
    bots: [],
    hints: [],
  });
  openShare(studio?.lesson ?? bare(), shown.session.status?.hosts[0]);
}

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !studio || document.querySelector("dialog[open]"))
    return;
  event.preventDefault();
  if (!event.repeat) studio.run();
});
addEventListener("presenting", () => document.documentElement.classList.contains("presenting") && studio?.fold(true));
watchOtherTabs(async (key) => key === studio?.key && studio.takeWork(await loadWork(key).catch(() => undefined)));
