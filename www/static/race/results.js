// The results card and the record board.
import { badge, create, download, find, row } from "../dom.js";

const CROWDED_ABOVE = 12;
/** @type {Record<string, string>} */
const KEPT = { alone: "They are kept in this browser.", lesson: "Those of a lesson are not kept." };
const card = find("#results");
let dismissed = true;

find("#results-close").onclick = () => (dismissed = card.hidden = true);

/**
 * @param {string} title
 * @param {import("../pkg/botyard_race_web.js").ResultRow[]} results
 */
export function showResults(title, results) {
  find("#results-title").textContent = title;
  find("#results-rows").replaceChildren(
    ...results.map(({ position, livery, name, figures }) => row([String(position), badge(livery, name), ...figures])),
  );
  card.classList.toggle("crowded", results.length > CROWDED_ABOVE);
  dismissed = false;
}

/**
 * The card stays up through the cool-down.
 * @param {import("../pkg/botyard_race_web.js").RacePanels["phase"] | undefined} phase Of the live race, if that is on show.
 */
export function showResultsIn(phase) {
  card.hidden = dismissed || phase !== "finished";
}

/** @param {string[][]} board */
export function showBoard(board) {
  const rows = board.map(([rank, name, ...times]) => row([rank, create("bdi", {}, name), ...times]));
  const none = create("tr", {}, create("td", { colSpan: 4, className: "who" }, "No clean lap yet."));
  find("#records-rows").replaceChildren(...(rows.length ? rows : [none]));
}

/**
 * @param {import("../pkg/botyard_race_web.js").RaceView} view
 * @param {string} track
 * @param {string | undefined} role Of this page.
 */
export function openRecords(view, track, role) {
  find("#records-title").textContent = `Lap records: ${track}`;
  find("#records-note").textContent = `Each name's best lap without touching a wall. ${KEPT[role ?? ""] ?? ""}`;
  find("#records-export").onclick = () => download(`${track}-records.csv`, view.recordsCsv());
  find("#records", HTMLDialogElement).showModal();
}
