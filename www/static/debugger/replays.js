// Lists, opens, saves and exports replays.
import { addDialog } from "../dialogs.js";
import { causeOf, create, download, find, html, row, setOptions, setText } from "../dom.js";
import { common } from "../wasm.js";
import { keepInBrowser, keepReplay, listReplays, nameFor } from "./replay-store.js";

/** @typedef {import("../session.js").FilePart} FilePart */

/** A part is about a second, and each store writes the whole file. */
const PARTS_PER_STORE = 10;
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
      Each race or match with a person or an outside bot in it is saved by itself. You can drop a replay anywhere on the
      page.
    </p>
  </dialog>
`);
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
  /** @type {Map<number, { name: string, parts: Uint8Array<ArrayBuffer>[] }>} */
  #recording = new Map();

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
    if (first) this.#recording.set(source, { name: nameFor(bytes), parts: [] });
    const file = this.#recording.get(source);
    if (last) this.#recording.delete(source);
    if (!file || (file.parts.push(bytes) % PARTS_PER_STORE !== 0 && !last)) return;
    keepInBrowser(file.name, file.parts).catch((error) => {
      this.#context.session.notify(`The browser does not store the replay: ${causeOf(error)}`);
    });
  }

  openList(message = "") {
    const { handle, words } = this.#context;
    const [chooser, player] = [find("#replays-chooser", HTMLInputElement), find("#replays-player", HTMLSelectElement)];
    const { players, focus } = handle.timePanel();
    setOptions(player, players, focus ?? players[0]?.[0]);
    setText(find("#replays-save"), `Save this ${words.contest}`);
    find("#replays-save").onclick = () => this.#attempt(() => this.#save());
    find("#replays-export", HTMLButtonElement).disabled = players.length === 0;
    find("#replays-export").onclick = () => {
      download(`telemetry-${words.player.toLowerCase()}-${player.value}.csv`, handle.telemetryCsv(+player.value) ?? "");
    };
    find("#replays-choose").onclick = () => chooser.click();
    chooser.onchange = () => {
      for (const file of chooser.files ?? []) offer(file);
      chooser.value = "";
    };
    if (!dialog.open) dialog.showModal();
    this.#attempt(async () => say(message));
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
  #row({ name, bytes, savedAt, label, read, remove }) {
    const button = (/** @type {string} */ text, /** @type {() => Promise<unknown>} */ work) =>
      Object.assign(create("button", {}, text), { onclick: () => this.#attempt(work) });
    const actions = [
      button("Open", async () => offer(new File([await read()], name))),
      button("Download", async () => download(name, await read())),
      button("Remove", async () => confirm(`Remove ${name} for good?`) && remove()),
    ];
    const [title, players] = label ? [`${GAMES.get(label.game) ?? label.game}: ${label.place}`, label.players] : [];
    const what = create(
      "div",
      { title: name },
      create("b", {}, title ?? name),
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
