// Loads the wasm, starts the games, and draws the one on show. The other goes on unseen.
import "./stopped.js";
import { gameOfReplay } from "./debugger/replays.js";
import { buttons, find, rem } from "./dom.js";
import { watchDrops } from "./drops.js";
import { drawFrames } from "./frames.js";
import init from "./pkg/botyard_web.js";
import { startRace } from "./race/race.js";
import { Session } from "./session.js";
import { startTag } from "./tag/tag.js";
import { LINK_PREFIX } from "./workshop/finishing.js";

/**
 * @typedef {object} Game
 * @property {(now: number, rem: number) => void} draw
 * @property {() => void} showPanels
 * @property {import("./debugger/replays.js").Replays} replays
 * @property {import("./workshop/workshop.js").Bench} [bench]
 */

const PANEL_INTERVAL_MS = 100;
/** @type {Record<string, (session: Session) => Game>} */
const STARTERS = { race: startRace, tag: startTag };

// Compiled from bytes, since streaming depends on the server's content type.
const compiling = fetch("pkg/botyard_web_bg.wasm").then(async (file) => WebAssembly.compile(await file.arrayBuffer()));
/** The games that a bridge hosts. Any other runs in the page alone, from when it is first shown. @type {string[]} */
const linked = await (await fetch("games.json")).json();
const module = await compiling;
await init({ module_or_path: module });

const start = (/** @type {string} */ name) => STARTERS[name](new Session(name, module, linked));
const games = new Map(linked.map((name) => [name, start(name)]));
let shown = show();
let [panelsAt, remPixels] = [-Infinity, 0];

function nameOnShow() {
  return Object.keys(STARTERS).find((name) => location.hash.split("/")[1] === name) ?? linked[0] ?? "race";
}

function show() {
  const name = nameOnShow();
  const game = games.get(name) ?? start(name);
  games.set(name, game);
  for (const other of Object.keys(STARTERS)) {
    Object.assign(find(`#${other}`), { hidden: other !== name, inert: false });
    find(`nav [href="#/${other}"]`).ariaCurrent = other === name ? "page" : null;
  }
  const [masthead, focused] = [find(".masthead"), document.activeElement];
  find(`#${name} header`).prepend(masthead);
  if (focused instanceof HTMLElement) focused.focus();
  if (location.hash.startsWith(LINK_PREFIX)) game.bench?.openCode(location.hash.slice(LINK_PREFIX.length));
  return game;
}

/**
 * Turns to the game that a replay or a track is for.
 * @param {File} file
 * @param {boolean} asReplay
 */
async function open(file, asReplay) {
  const game = (await gameOfReplay(file, nameOnShow())) ?? (asReplay ? nameOnShow() : undefined);
  history.replaceState(null, "", `#/${game ?? "race"}`);
  shown = show();
  await (game ? shown.replays.open(file) : shown.bench?.openFile(file));
}

addEventListener("hashchange", () => (shown = show()));
watchDrops((file) => open(file, false));
addEventListener("open-replay", (event) => open(/** @type {CustomEvent<File>} */ (event).detail, true));
for (const button of buttons("dialog .close")) button.onclick = () => button.closest("dialog")?.close();

drawFrames((now) => {
  if (now - panelsAt >= PANEL_INTERVAL_MS) {
    [panelsAt, remPixels] = [now, rem()];
    shown.showPanels();
  }
  shown.draw(now, remPixels);
});
