// The dialog for the track, the race's settings and the sensors.
import { causeOf, create, find } from "../dom.js";
import { keptTrack } from "../pkg/botyard_race_web.js";
import { remembered } from "../tab-memory.js";
import { changeSetup } from "./change-setup.js";
import { showPicker } from "./picker.js";

/** @typedef {import("../pkg/botyard_race_web.js").SetupForm} SetupForm */

const dialog = find("#setup", HTMLDialogElement);
const form = find("#setup-form", HTMLFormElement);
const field = (/** @type {keyof SetupForm} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * @param {import("../workshop/workshop.js").RaceParts} race
 * @param {import("../workshop/workshop.js").WorkshopDialog} workshop
 */
export async function openSetup(race, workshop) {
  const { view, kept } = race;
  const { tracks, faults } = await kept.list();
  const [current, choices] = view.setupForm() ?? [];
  if (!current || !choices) return;
  // The venue knows the road alone, and the file that this page gave it may have the drawing too.
  const given = remembered("race/setup")?.track;
  const raced = given && keptTrack(given);
  for (const track of choices.tracks) if (track.contentId === raced?.contentId) track.json = raced.json;
  const [picked, { track: currentTrack, houseDrivers, aids, raysSeeCars, ...values }] = [
    showPicker(choices, tracks),
    current,
  ];
  // A kept copy may lack the grid of the track in use, and that is no change.
  const chosenTrack = () => (picked()?.contentId === choices.chosen ? undefined : picked()?.json) ?? currentTrack;
  find("#setup-workshop").onclick = () => workshop.open();
  find("#setup-inspect").onclick = () => workshop.openPicked(picked() ?? keptTrack(currentTrack));
  field("laps").max = String(choices.maxLaps);
  field("houseCars").max = String(choices.maxHouseCars);
  for (const [name, value] of Object.entries(values))
    field(/** @type {keyof SetupForm} */ (name)).value = String(value ?? "");
  [field("aids").checked, field("raysSeeCars").checked] = [aids, raysSeeCars];
  const tick = (/** @type {string} */ value) =>
    Object.assign(create("input", { type: "checkbox", value }), { checked: houseDrivers.includes(value) });
  const ticks = choices.houseDrivers.map((name) => create("label", { className: "tick" }, tick(name), name));
  find("#house-drivers").replaceChildren(find("#house-drivers legend"), ...ticks);
  // Each driver that is ticked needs a car, and a count that matched the ticks goes on matching them.
  let ticked = houseDrivers.length;
  find("#house-drivers").onchange = () => {
    const [count, now] = [Number(field("houseCars").value), form.querySelectorAll("#house-drivers :checked").length];
    if (count === ticked || (now > ticked && count < now)) field("houseCars").value = String(now);
    ticked = now;
  };

  const say = (message = "") => (find("#setup-message").textContent = message);
  form.oninput = () => say();
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      if (await changeSetup(race, read(chosenTrack()), "apply")) dialog.close();
    } catch (error) {
      say(causeOf(error));
    }
  };
  // A setting that changes every race must not be out of sight.
  find("#variety", HTMLDetailsElement).open ||= [...form.querySelectorAll("#variety input")].some(
    (it) => /** @type {HTMLInputElement} */ (it).value,
  );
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
    houseDrivers: [...form.querySelectorAll("#house-drivers :checked")].map(
      (it) => /** @type {HTMLInputElement} */ (it).value,
    ),
    car: field("car").value,
    mu: number("mu"),
    balance: number("balance"),
    aids: field("aids").checked,
    beaconRange: field("beaconRange").value ? number("beaconRange") : undefined,
    beaconRate: number("beaconRate"),
    positionNoise: number("positionNoise"),
    velocityNoise: number("velocityNoise"),
    rayAngles: field("rayAngles").value,
    rayRange: number("rayRange"),
    raysSeeCars: field("raysSeeCars").checked,
    rayNoise: number("rayNoise"),
    startDistance: field("startDistance").value,
    startOffset: field("startOffset").value,
    startSpeed: field("startSpeed").value,
    muRange: field("muRange").value,
    latencyRange: field("latencyRange").value,
    rayNoiseRange: field("rayNoiseRange").value,
  };
}

// An empty field that is out of sight must not block the form.
field("car").addEventListener("change", () => [field("mu"), field("balance")].forEach((it) => (it.value ||= "1")));
// A field that blocks the form must be in sight.
find("#sensors").addEventListener("invalid", () => (find("#sensors", HTMLDetailsElement).open = true), true);
