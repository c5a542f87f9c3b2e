// The dialog for the track, the race's settings and the sensors.
import { create, find } from "../dom.js";

/** @typedef {import("../pkg/botyard_web.js").SetupForm} SetupForm */

const SVG = "http://www.w3.org/2000/svg";
const dialog = find("#setup", HTMLDialogElement);
const form = find("#setup-form", HTMLFormElement);
const field = (/** @type {keyof SetupForm} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @param {import("../pkg/botyard_web.js").RaceView} view */
export function openSetup(view) {
  const [values, choices] = view.setupForm() ?? [];
  if (!values || !choices) return;
  find("#tracks").replaceChildren(...choices.tracks.map(trackCard));
  field("laps").max = String(choices.maxLaps);
  field("houseCars").max = String(choices.maxHouseCars);
  for (const [name, value] of Object.entries(values))
    field(/** @type {keyof SetupForm} */ (name)).value = String(value ?? "");

  let warned = false;
  const say = (message = "", isWarning = false) => {
    warned = isWarning;
    find("#setup-message").textContent = message;
    find("#setup-apply").textContent = warned ? "Disconnect and apply" : "Apply";
  };
  form.oninput = () => say();
  form.onsubmit = (event) => {
    event.preventDefault();
    try {
      const warning = view.changeSetup(read(), warned);
      if (warning) say(warning, true);
      else dialog.close();
    } catch (error) {
      say(/** @type {Error} */ (error).message);
    }
  };
  say();
  dialog.showModal();
}

/** @returns {SetupForm} */
function read() {
  const number = (/** @type {keyof SetupForm} */ name) => Number(field(name).value);
  return {
    track: number("track"),
    laps: number("laps"),
    mode: field("mode").value,
    houseCars: number("houseCars"),
    beaconRange: field("beaconRange").value ? number("beaconRange") : undefined,
    beaconRate: number("beaconRate"),
    positionNoise: number("positionNoise"),
    velocityNoise: number("velocityNoise"),
    rayAngles: field("rayAngles").value,
    rayRange: number("rayRange"),
  };
}

/**
 * @param {import("../pkg/botyard_web.js").TrackChoice} track
 * @param {number} index
 */
function trackCard({ name, character, size, outline }, index) {
  const thumbnail = document.createElementNS(SVG, "svg");
  thumbnail.setAttribute("viewBox", "0 0 160 90");
  thumbnail.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", outline);
  const radio = create("input", { type: "radio", name: "track", value: String(index) });
  const title = create("strong", {}, name);
  return create("label", {}, radio, thumbnail, title, create("span", {}, character), size);
}

// A field that blocks the form must be in sight.
find("#sensors").addEventListener("invalid", () => (find("#sensors", HTMLDetailsElement).open = true), true);
