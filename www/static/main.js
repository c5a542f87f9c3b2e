// Loads the wasm, starts the games, and draws the one that the address names. The other goes on unseen.
import "./stopped.js";
import { gameOfReplay } from "./debugger/replays.js";
import { buttons, causeOf, find, rem } from "./dom.js";
import { watchDrops } from "./drops.js";
import { drawFrames } from "./frames.js";
import init from "./pkg/botyard_web.js";
import { watchPresenting } from "./present.js";
import { startRace } from "./race/race.js";
import { Session } from "./session.js";
import { startTag } from "./tag/tag.js";
import { LINK_PREFIX } from "./workshop/finishing.js";

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {Session} session
 * @property {(now: number, rem: number) => void} draw
 * @property {() => void} showPanels
 * @property {import("./debugger/replays.js").Replays} replays
 * @property {import("./studio/run.js").Venue} venue
 * @property {import("./workshop/workshop.js").Bench} [bench]
 */

const PANEL_INTERVAL_MS = 100;
/** @type {Record<string, (session: Session) => Game>} */
const STARTERS = { race: startRace, tag: startTag };
const STUDIO_ADDRESS = /^#\/(lesson\/|shared\/|\w+\/code$)/;
const STUDIO_FILE = /\.(md|markdown|botyard-work)$/i;

// Compiled from bytes, since streaming depends on the server's content type.
const compiling = fetch("pkg/botyard_web_bg.wasm").then(async (file) => WebAssembly.compile(await file.arrayBuffer()));
/** The games that a bridge hosts. Any other runs in the page alone, from when it is first shown. @type {string[]} */
const linked = await (await fetch("games.json")).json();
const module = await compiling;
await init({ module_or_path: module });

const start = (/** @type {string} */ name) => STARTERS[name](new Session(name, module, linked));
const games = new Map(linked.map((name) => [name, start(name)]));
/** Loaded when it is first wanted. @type {typeof import("./studio/places.js") | undefined} */
let studio;
/** @type {Game} */
let shown;
let [panelsAt, remPixels] = [-Infinity, 0];

/** @param {string} name */
function turnTo(name) {
  shown = games.get(name) ?? start(name);
  games.set(name, shown);
  for (const other of Object.keys(STARTERS)) {
    Object.assign(find(`#${other}`), { hidden: other !== name, inert: false });
    find(`nav [href="#/${other}"]`).ariaCurrent = other === name ? "page" : null;
  }
  const [masthead, focused] = [find(".masthead"), document.activeElement];
  find(`#${name} header`).prepend(masthead);
  if (focused instanceof HTMLElement) focused.focus();
  return shown;
}

/** @param {(studio: typeof import("./studio/places.js")) => unknown} use */
async function inStudio(use) {
  try {
    studio ??= await import("./studio/places.js");
  } catch (error) {
    return shown.session.notify(`The code editor could not be loaded: ${causeOf(error)}`);
  }
  await use(studio);
}

function followAddress() {
  const named = Object.keys(STARTERS).find((name) => location.hash.split("/")[1] === name);
  turnTo(named ?? shown?.name ?? linked[0] ?? "race");
  if (STUDIO_ADDRESS.test(location.hash)) return inStudio((studio) => studio.followAddress(shown, turnTo));
  studio?.leave();
  if (location.hash === "#/lessons") return inStudio((studio) => studio.openCatalogue(shown));
  if (location.hash.startsWith(LINK_PREFIX)) shown.bench?.openCode(location.hash.slice(LINK_PREFIX.length));
}

/**
 * Turns to the game that a replay or a track is for.
 * @param {File} file
 * @param {boolean} asReplay
 */
async function open(file, asReplay) {
  if (!asReplay && STUDIO_FILE.test(file.name)) return inStudio((studio) => studio.openFile(file, shown));
  const game = (await gameOfReplay(file, shown.name)) ?? (asReplay ? shown.name : undefined);
  history.replaceState(null, "", `#/${game ?? "race"}`);
  followAddress();
  await (game ? shown.replays.open(file) : shown.bench?.openFile(file));
}

followAddress();
addEventListener("hashchange", followAddress);
watchDrops((file) => open(file, false));
watchPresenting();
addEventListener("open-replay", (event) => open(/** @type {CustomEvent<File>} */ (event).detail, true));
addEventListener(
  "click",
  ({ target }) => target instanceof Element && target.closest(".close")?.closest("dialog")?.close(),
);
find("#open-lessons").onclick = () => inStudio((studio) => studio.openCatalogue(shown));
for (const button of buttons("header .code")) button.onclick = () => inStudio((studio) => studio.toggleCode(shown));
for (const button of buttons("header .share")) button.onclick = () => inStudio((studio) => studio.share(shown));

drawFrames((now) => {
  if (now - panelsAt >= PANEL_INTERVAL_MS) {
    [panelsAt, remPixels] = [now, rem()];
    shown.showPanels();
  }
  shown.draw(now, remPixels);
});
