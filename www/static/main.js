// Starts the games, and draws the one that the address names. The other goes on unseen.
import "./stopped.js";
import "./clicks.js";
import { gameOfReplay } from "./debugger/replays.js";
import "./dialogs.js";
import { buttons, causeOf, find } from "./dom.js";
import { watchDrops } from "./drops.js";
import { drawGame } from "./frames.js";
import { watchPresenting } from "./present.js";
import { Session } from "./session.js";
import { loadWasm } from "./wasm.js";
import { LINK_PREFIX } from "./workshop/track-actions.js";

/** @typedef {import("./game-page.js").GamePage} GamePage */

/** @type {Record<string, () => Promise<{ start: (session: Session) => GamePage }>>} */
const SCRIPTS = { race: () => import("./race/race.js"), tag: () => import("./tag/tag.js") };
const STUDIO_ADDRESS = /^#\/(lesson\/|shared\/|\w+\/code$)/;
const MARKING_ADDRESS = "#/marking";
const MARKING_FILE = /\.(zip|toml(\.txt)?)$/i;
const STUDIO_FILE = /\.(md|markdown|botyard-work)(\.txt|\.json)?$/i;

for (const actions of document.querySelectorAll(".game > header .actions")) {
  actions.append(find("#every-game-actions", HTMLTemplateElement).content.cloneNode(true));
}

/** The games that a bridge hosts. Any other runs in the page alone, from when it is first shown. @type {string[]} */
const linked = await (await fetch("games.json")).json();
/** @type {Record<string, Promise<GamePage>>} */
const games = {};
/** Loaded when it is first wanted. @type {typeof import("./studio/navigation.js") | undefined} */
let studio;
/** Loaded when it is first wanted. @type {typeof import("./marking/marking.js") | undefined} */
let marking;
/** While the marking is open: the address of what goes on behind it. @type {string | undefined} */
let coveredAddress;
/** @type {GamePage} */
let shown;

/** @param {string} name */
function load(name) {
  return (games[name] ??= Promise.all([SCRIPTS[name](), loadWasm(name)]).then(([{ start }, module]) =>
    start(new Session(name, module, linked)),
  ));
}

/**
 * Gives nothing if the address changed while the game loaded.
 * @param {string} name
 */
async function turnTo(name) {
  const address = location.hash;
  const game = await load(name);
  if (location.hash !== address) return undefined;
  shown = game;
  for (const other of Object.keys(SCRIPTS)) {
    Object.assign(find(`#${other}`), { hidden: other !== name, inert: false });
    find(`nav [href="#/${other}"]`).ariaCurrent = other === name ? "page" : null;
  }
  const [masthead, focused] = [find(".masthead"), document.activeElement];
  find(`#${name} header`).prepend(masthead);
  if (focused instanceof HTMLElement) focused.focus();
  return shown;
}

/** @param {(studio: typeof import("./studio/navigation.js")) => unknown} use */
async function inStudio(use) {
  try {
    studio ??= await import("./studio/navigation.js");
  } catch (error) {
    return shown.session.notify(`The code editor could not be loaded: ${causeOf(error)}`);
  }
  await use(studio);
}

/** The game and its bots go on behind it. @param {File[]} files */
async function openMarking(files = []) {
  try {
    marking ??= await import("./marking/marking.js");
  } catch (error) {
    return shown.session.notify(`The marking could not be loaded: ${causeOf(error)}`);
  }
  if (location.hash !== MARKING_ADDRESS) return;
  await marking.show(files, () => location.hash === MARKING_ADDRESS && location.assign(coveredAddress || "#/"));
}

/** @param {File[]} files */
function takeDropped(files) {
  if (location.hash !== MARKING_ADDRESS) {
    if (!files.some(({ name }) => MARKING_FILE.test(name))) return open(files, false);
    coveredAddress = location.hash;
    history.pushState(null, "", MARKING_ADDRESS);
    studio?.closeCatalogue();
  }
  return openMarking(files);
}

function wantedGame() {
  const named = Object.keys(SCRIPTS).find((name) => location.hash.split("/")[1] === name);
  return named ?? (location.hash ? shown?.name : undefined) ?? linked[0] ?? "race";
}

/** @param {string} address */
async function openAddress(address) {
  if (STUDIO_ADDRESS.test(address)) await inStudio((studio) => studio.followAddress(shown, turnTo));
  else studio?.leave();
  if (address.startsWith(LINK_PREFIX)) shown.workshop?.openCode(address.slice(LINK_PREFIX.length));
}

async function followAddress() {
  if (!(await turnTo(wantedGame()))) return;
  const [address, listsLessons] = [location.hash, location.hash === "#/lessons" || history.state?.listsLessons];
  studio?.closeCatalogue();
  if (address === MARKING_ADDRESS) return openMarking();
  const isUncovered = address === coveredAddress;
  coveredAddress = undefined;
  marking?.hide();
  if (!isUncovered) await openAddress(address);
  if (listsLessons && location.hash === address) await inStudio((studio) => studio.openCatalogue(shown));
}

/**
 * Turns to the game that a replay or a track is for.
 * @param {File[]} files
 * @param {boolean} asReplay
 */
async function open(files, asReplay) {
  const [file] = files;
  if (!asReplay && STUDIO_FILE.test(file.name)) return inStudio((studio) => studio.openFile(file, shown));
  const game = (await gameOfReplay(file, shown.name)) ?? (asReplay ? shown.name : undefined);
  history.replaceState(null, "", `#/${game ?? "race"}`);
  await followAddress();
  await (game ? shown.replays.open(file) : shown.workshop?.openFiles(files));
}

await Promise.all(linked.map(load));
while (!(await turnTo(wantedGame())));
let following = followAddress();
addEventListener("hashchange", ({ oldURL }) => {
  if (location.hash === MARKING_ADDRESS) coveredAddress ??= new URL(oldURL).hash;
  following = followAddress();
});
watchDrops(takeDropped);
watchPresenting();
addEventListener("open-replay", (event) => open([/** @type {CustomEvent<File>} */ (event).detail], true));
find("#open-lessons").onclick = () => inStudio((studio) => studio.openCatalogue(shown));
for (const button of buttons("header .code")) button.onclick = () => inStudio((studio) => studio.toggleCode(shown));
// A lesson that is still opening is what a click on Share is about.
for (const button of buttons("header .share"))
  button.onclick = () => following.then(() => inStudio((studio) => studio.share(shown)));

drawGame(() => (marking?.isShown() ? undefined : shown));
