// The dialog for the track, the race's settings and the sensors.
import { causeOf, find } from "../dom.js";
import { showPicker } from "./picker.js";

/** @typedef {import("../pkg/botyard_race_web.js").SetupForm} SetupForm */

const dialog = find("#setup", HTMLDialogElement);
const form = find("#setup-form", HTMLFormElement);
const field = (/** @type {keyof SetupForm} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * @param {import("../workshop/workshop.js").RaceParts} race
 * @param {import("../workshop/workshop.js").WorkshopDialog} workshop
 */
export async function openSetup({ view, kept }, workshop) {
  const { tracks, faults } = await kept.list();
  const [current, choices] = view.setupForm() ?? [];
  if (!current || !choices) return;
  const [picked, { track: currentTrack, ...values }] = [showPicker(choices, tracks), current];
  // A kept copy may lack the grid of the track in use, and that is no change.
  const chosenTrack = () => (picked()?.id === choices.chosen ? undefined : picked()?.json) ?? currentTrack;
  find("#setup-workshop").onclick = () => workshop.open();
  find("#setup-inspect").onclick = () => workshop.openPicked(picked() ?? { id: choices.chosen, json: currentTrack });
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
      const warning = view.changeSetup(read(chosenTrack()), warned);
      if (warning) say(warning, true);
      else dialog.close();
    } catch (error) {
      say(causeOf(error));
    }
  };
  say(faults.join(" "));
  dialog.showModal();
  find("#tracks :checked").focus();
}

/**
 * @param {string} track
 * @returns {SetupForm}
 */
function read(track) {
  const number = (/** @type {keyof SetupForm} */ name) => Number(field(name).value);
  return {
    track,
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

// A field that blocks the form must be in sight.
find("#sensors").addEventListener("invalid", () => (find("#sensors", HTMLDetailsElement).open = true), true);
