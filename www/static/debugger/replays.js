// Lists, opens, saves and exports replays.
import { addDialog } from "../dialogs.js";
import { causeOf, create, find, html, row, setOptions, setText } from "../dom.js";
import { download } from "../download.js";
import { agrees } from "../question.js";
import { common } from "../wasm.js";
import { BrowserReplay } from "./browser-replays.js";
import { keepReplay, listReplays, readRecording } from "./replay-store.js";

/** @typedef {import("../session.js").FilePart} FilePart */

const GAMES = new Map(Object.entries({ race: "Racing", tag: "Laser tag" }));

const dialog = addDialog(html`
  <dialog id="replays" aria-labelledby="replays-title">
    <div class="title">
      <h2 id="replays-title">Replays</h2>
    </div>
    <div class="toolbar">
      <button id="replays-choose">Open a file</button>
      <button id="replays-save"></button>
      <span>
        <select id="replays-player" aria-label="Whose telemetry"></select>
        <button id="replays-export">Export telemetry</button>
      </span>
      <input id="replays-chooser" type="file" accept=".botyard" hidden />
    </div>
    <p id="replays-message" role="alert"></p>
    <table>
      <thead>
        <tr>
          <th>Saved</th>
          <th class="who">What</th>
          <th>Size</th>
          <td></td>
        </tr>
      </thead>
      <tbody id="replays-rows"></tbody>
    </table>
    <p class="hint">
      Each race with a person or an outside bot, and each match with an outside bot, is saved by itself. You can drop a
      replay anywhere on the page.
    </p>
  </dialog>
`);
const player = find("#replays-player", HTMLSelectElement);
const say = (/** @type {string} */ text) => setText(find("#replays-message"), text);

/**
 * The game that a file is a replay of. One that only has the name goes to `fallback`, which says what is wrong.
 * @param {File} file
 * @param {string} fallback
 */
export async function gameOfReplay(file, fallback) {
  const read = file.slice(0, common.replayLimits()[0]).arrayBuffer();
  const start = new Uint8Array(await read.catch(() => new ArrayBuffer()));
  try {
    const { game } = common.replayLabel(start);
    return GAMES.has(game) ? game : fallback;
  } catch {
    return common.isReplay(start) || /\.botyard$/i.test(file.name) ? fallback : undefined;
  }
}

export class Replays {
  #context;
  /** @type {Map<number, BrowserReplay>} */
  #recording = new Map();
  /** Why the last game was not saved, or not all of it. */
  #unsaved = "";

  /** @param {import("./context.js").DebuggerContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {File} file */
  async open(file) {
    const { handle, session } = this.#context;
    try {
      handle.openReplay(file.name, new Uint8Array(await file.slice(0, common.replayLimits()[1] + 1).arrayBuffer()));
      document.querySelectorAll("dialog:not(#stopped)").forEach((it) => /** @type {HTMLDialogElement} */ (it).close());
      session.notify("");
    } catch (error) {
      this.openList(`${file.name} does not open: ${causeOf(error)}.`);
    }
  }

  /**
   * Saves the games of a page that hosts without a bridge.
   * @param {FilePart} part
   */
  record({ source, first, last, bytes }) {
    if (first) {
      this.#recording.set(source, new BrowserReplay(bytes, source));
      this.#unsaved = "";
    }
    const replay = this.#recording.get(source);
    if (last) this.#recording.delete(source);
    replay?.append(bytes, last).catch((error) => {
      this.#unsaved = `The browser has stopped saving this ${this.#context.words.contest}: ${causeOf(error)}.`;
      this.#context.session.notify(this.#unsaved);
    });
  }

  /**
   * The file that a race or a room of the live game has written, if this page can reach it.
   * @param {number} source
   */
  recording(source) {
    const { session, game } = this.#context;
    if (session.status?.role === "lesson") return undefined;
    return readRecording(session.fromBridge && session.status?.role !== "alone", game, source).catch(() => undefined);
  }

  openList(message = this.#unsaved) {
    const { handle, words } = this.#context;
    const chooser = find("#replays-chooser", HTMLInputElement);
    player.selectedIndex = -1;
    setText(find("#replays-save"), `Save this ${words.contest}`);
    find("#replays-save").onclick = () => this.#attempt(() => this.#save());
    find("#replays-export").onclick = () => this.#attempt(() => this.#export(Number(player.value)));
    find("#replays-choose").onclick = () => chooser.click();
    chooser.onchange = () => {
      for (const file of chooser.files ?? []) offer(file);
      chooser.value = "";
    };
    if (!dialog.open) dialog.showModal();
    this.showControls(handle.timePanel());
    this.#attempt(async () => say(message));
  }

  /** @param {import("../pkg/botyard_race_web.js").TimePanel} time */
  showControls({ players: all, focus, takenOver }) {
    if (!dialog.open) return;
    const players = all.filter(([id]) => id === (takenOver ?? id));
    const ids = players.map(([id]) => String(id));
    setOptions(
      player,
      players,
      [player.value, String(focus), ...ids].find((id) => ids.includes(id)),
    );
    find("#replays-export", HTMLButtonElement).disabled = players.length === 0;
    const whyNot = takenOver === undefined ? "" : "A branch cannot be saved, but its telemetry can be exported";
    Object.assign(find("#replays-save"), { disabled: Boolean(whyNot), title: whyNot });
  }

  /** @param {number} id */
  async #export(id) {
    const { handle } = this.#context;
    const source = handle.sourceOfMissingStart();
    const file = handle.telemetryFile(id, source === undefined ? undefined : await this.recording(source));
    if (!file) throw new Error("That player is no longer in the game.");
    download(file.name, file.csv);
    say(file.summary);
  }

  async #save() {
    const { handle, words, session } = this.#context;
    const bytes = /** @type {Uint8Array<ArrayBuffer> | undefined} */ (handle.saveReplay());
    if (!bytes)
      throw new Error(
        `This page has not seen a ${words.contest} start. One with a person or an outside bot is saved anyway.`,
      );
    await keepReplay(session.fromBridge, bytes);
    say("Saved, as far as it has been played.");
  }

  /**
   * Says what went wrong, and lists the replays afresh.
   * @param {() => Promise<unknown>} work
   */
  async #attempt(work) {
    const complain = (/** @type {unknown} */ error) => say(causeOf(error));
    await work().catch(complain);
    const rows = (await listReplays(this.#context.session.fromBridge).catch(complain))?.map((it) => this.#row(it));
    const none = create("tr", {}, create("td", { colSpan: 4, className: "who" }, "No replay is saved yet."));
    find("#replays-rows").replaceChildren(...(rows?.length ? rows : [none]));
  }

  /** @param {import("./replay-store.js").SavedReplay} replay */
  #row({ name, bytes, savedAt, label, finished, recording, read, remove }) {
    const button = (/** @type {string} */ text, /** @type {() => Promise<unknown>} */ work) =>
      Object.assign(create("button", {}, text), { onclick: () => this.#attempt(work) });
    const actions = [
      button("Open", async () => offer(new File([await read()], name))),
      button("Download", async () => download(name, await read())),
      button(
        "Remove",
        async () =>
          (await agrees("Remove this replay?", `${name} will be gone for good.`, "Remove for good")) && remove(),
      ),
    ];
    if (recording?.isOpen) Object.assign(actions[2], { disabled: true, title: "It is still being recorded" });
    const state = recording?.isOpen ? "Recording" : label && !finished ? "Unfinished" : "";
    const [title, players] = label ? [`${GAMES.get(label.game) ?? label.game}: ${label.place}`, label.players] : [];
    const what = create(
      "div",
      { title: name },
      create("b", {}, ...(state ? [create("mark", {}, state)] : []), title ?? name),
      create("bdi", {}, players ?? "Damaged"),
    );
    const time = new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
    return row([time, what, size, create("div", { className: "segments" }, ...actions)]);
  }
}

/**
 * Hands a file to the page, which turns to its game.
 * @param {File} file
 */
const offer = (file) => dispatchEvent(new CustomEvent("open-replay", { detail: file }));
