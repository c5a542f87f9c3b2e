// The results card and the record board.
import { badge, create, fill, find, row, setText } from "../dom.js";
import { download } from "../download.js";

const CROWDED_ABOVE = 12;
/** @type {Record<string, string>} */
const KEPT = { alone: "They are kept in this browser.", lesson: "Those of a lesson are not kept." };
const card = find("#results");
const records = find("#records", HTMLDialogElement);
let isOpen = false;
let wasLive = true;
/** @type {string | undefined} */
let livePhase;

find("#results-close").onclick = () => ([isOpen, card.hidden] = [false, true]);
find("#results-open").onclick = () => (isOpen = true);

/**
 * The card opens by itself at the end of a live race, and stays up through the cool-down.
 * @param {import("../pkg/botyard_race_web.js").RacePanels} panels
 */
export function showResults({ results, live, phase }) {
  if (live !== wasLive || !results) isOpen = false;
  wasLive = live;
  if (live && phase !== livePhase && (results || phase !== "finished"))
    [isOpen, livePhase] = [phase === "finished", phase];
  [card.hidden, find("#results-open").hidden] = [!isOpen, isOpen || !results];
  setText(find("#results-open"), phase === "finished" ? "Results" : "Last results");
  if (!results) return;
  setText(find("#results-title"), results.title);
  fill(find("#results-rows"), results.rows, (rows) =>
    rows.map(({ position, livery, name, figures }) => row([String(position), badge(livery, name), ...figures])),
  );
  card.classList.toggle("crowded", results.rows.length > CROWDED_ABOVE);
}

/** @param {import("../pkg/botyard_race_web.js").RecordsPanel | undefined} board */
export function showBoard(board) {
  if (!board) return;
  const rows = board.rows.map(([rank, name, ...times]) => row([rank, create("bdi", {}, name), ...times]));
  const none = create("tr", {}, create("td", { colSpan: 4, className: "who" }, "No clean lap yet."));
  find("#records-rows").replaceChildren(...(rows.length ? rows : [none]));
  find("#records-title").textContent = `Lap records: ${board.track}`;
  find("#records-export").onclick = () => download(`${board.fileStem}-records.csv`, board.csv);
}

/**
 * @param {import("../pkg/botyard_race_web.js").RaceView} view
 * @param {string | undefined} role Of this page.
 */
export function openRecords(view, role) {
  showBoard(view.records(true));
  find("#records-note").textContent = `Each name's best lap without touching a wall. ${KEPT[role ?? ""] ?? ""}`;
  records.showModal();
}
