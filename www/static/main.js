// Loads the wasm, starts the games and draws them.
import "./stopped.js";
import { buttons, find } from "./dom.js";
import init from "./pkg/botyard_web.js";
import { startRace } from "./race/race.js";

const PANEL_INTERVAL_MS = 100;

// Compiled from bytes, since streaming depends on the server's content type.
const response = await fetch(new URL("pkg/botyard_web_bg.wasm", import.meta.url));
const module = await WebAssembly.compile(await response.arrayBuffer());
await init({ module_or_path: module });

const race = startRace(module);
find("#race").inert = false;
let rem = 0;
let panelsAt = -Infinity;

requestAnimationFrame(function draw(now) {
  if (now - panelsAt >= PANEL_INTERVAL_MS) {
    panelsAt = now;
    rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    race.showPanels();
  }
  race.draw(now, rem);
  requestAnimationFrame(draw);
});

for (const button of buttons("dialog .close")) button.onclick = () => button.closest("dialog")?.close();
