// The track picker, in the setup dialog.
import { create, find } from "../dom.js";

/** @typedef {import("../pkg/botyard_race_web.js").TrackChoice} TrackChoice */

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {import("../pkg/botyard_race_web.js").SetupChoices} choices
 * @param {import("../workshop/kept.js").KeptTrack[]} kept
 * @returns {() => TrackChoice | undefined} The one that is checked.
 */
export function showPicker({ tracks: venues, chosen }, kept) {
  const tracks = [...venues.filter(({ contentId }) => kept.every((track) => track.contentId !== contentId)), ...kept];
  const cards = tracks.map((track) => card(track, track.contentId === chosen));
  find("#tracks").replaceChildren(...cards);
  return () => tracks[cards.findIndex((card) => card.querySelector(":checked"))];
}

/**
 * @param {TrackChoice} track
 * @param {boolean} checked
 */
function card({ name, character, size, outline }, checked) {
  const thumbnail = document.createElementNS(SVG, "svg");
  thumbnail.setAttribute("viewBox", "0 0 160 90");
  thumbnail.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", outline);
  const radio = Object.assign(create("input", { type: "radio", name: "track" }), { checked });
  return create("label", {}, radio, thumbnail, create("strong", {}, name), create("span", {}, character), size);
}
