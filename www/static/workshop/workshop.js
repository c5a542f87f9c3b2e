// The track workshop: one dialog that imports, draws, rolls and shows tracks.
import { buttons, causeOf, create, fill, find, press, rem, setText, setValue } from "../dom.js";
import { watchGestures } from "../gestures.js";
import { Workshop } from "../pkg/botyard_race_web.js";
import { remember, remembered, wasReloaded } from "../tab-memory.js";
import { startDrawing } from "./drawing.js";
import { LINK_PREFIX, startTrackActions } from "./track-actions.js";
import { followWithLine } from "./racing-line.js";

/** @typedef {"file" | "draw" | "random" | "view"} Tab */
/**
 * @typedef {object} RaceParts
 * @property {import("../pkg/botyard_race_web.js").RaceView} view
 * @property {import("../session.js").Session} session
 * @property {import("./kept.js").KeptTracks} kept
 */

const MAX_ROLLED_SEED = 100_000;
const dialog = find("#workshop", HTMLDialogElement);
const canvas = find("#board", HTMLCanvasElement);
const [name, seed, obstacles] = ["#workshop-name", "#random-seed", "#random-obstacles"].map((id) =>
  find(id, HTMLInputElement),
);
const difficulty = find("#random-difficulty", HTMLSelectElement);

export class WorkshopDialog {
  workshop = new Workshop(canvas);
  /** None while the dialog is closed. @type {Tab | undefined} */
  tab;
  /** The kept track that was opened or kept last. @type {{ id?: string, fingerprint?: string }} */
  #kept = {};
  /** @type {Tab} */
  #lastTab = "file";
  /** It loads when it is first wanted. @type {ReturnType<typeof import("./from-file.js").startFromFile> | undefined} */
  #fromFile;
  /** A ROS map's YAML file may follow it. @type {File | undefined} */
  #lastPicture;
  #drawing = startDrawing(this);
  #trackActions;
  #followWithLine;
  #drawPending = false;
  /** @type {PromiseWithResolvers<void> | undefined} */
  #busy;

  /** @param {RaceParts} race */
  constructor(race) {
    this.#trackActions = startTrackActions(this, race);
    this.#followWithLine = followWithLine(this, race.view);
    this.#watchBoard();
    const { difficulties, maxNameChars } = this.workshop.panel();
    name.maxLength = maxNameChars;
    name.onchange = () => {
      const { editor, track } = this.workshop.panel();
      this.#rename(name.value.trim() || (editor?.name ?? track?.name ?? ""));
      this.#trackActions.noteRenamed();
    };
    name.onkeydown = ({ key }) => {
      const { editor, track } = this.workshop.panel();
      if (key === "Escape") name.value = editor?.name ?? track?.name ?? "";
    };
    difficulty.replaceChildren(...difficulties.map((level) => create("option", {}, level)));
    difficulty.selectedIndex = difficulties.length >> 1;
    seed.oninput = obstacles.oninput = difficulty.onchange = () => this.#showRandom();
    find("#random-roll").onclick = () => this.#showRandom(true);
    const chooser = find("#import-chooser", HTMLInputElement);
    find("#import-choose").onclick = find("#import-another").onclick = () => chooser.click();
    chooser.onchange = () => {
      const chosen = [...(chooser.files ?? [])];
      chooser.value = "";
      return chosen.length > 0 && this.openFiles(chosen);
    };
    for (const button of buttons("#workshop-tabs button")) {
      button.onclick = () => this.open(/** @type {Tab} */ (button.value));
    }
    dialog.onclose = () => dialog.open || this.#noteTab(undefined);
    if (wasReloaded && remembered("race/drawing")) this.open("draw");
  }

  /** The id of the kept track that is on show, or that the drawing is a later state of. */
  get keptId() {
    const { editor, track } = this.workshop.panel();
    if (editor) return editor.keptAs;
    return track?.fingerprint === this.#kept.fingerprint ? this.#kept.id : undefined;
  }

  /** @param {Tab} tab */
  async open(tab = this.#lastTab) {
    const fault = tab === "draw" ? await this.#drawing.restored() : undefined;
    this.#enter(tab);
    this.#lastTab = tab;
    if (tab === "draw") this.show((workshop) => workshop.showDraft());
    if (tab === "random") this.#showRandom(!seed.value);
    if (tab === "file") await (await this.#loadFromFile())?.enter();
    if (fault) this.say(fault);
  }

  /**
   * A picture by itself is for tracing over, unless a ROS map waits for it. Any other file is for importing.
   * @param {File[]} files
   */
  async openFiles(files) {
    const arePictures = files.every(({ type }) => /^image\/(?!svg|x-portable)/.test(type));
    if (arePictures && !(this.tab === "file" && this.#fromFile?.waitsForPicture())) {
      [this.#lastPicture] = files;
      await this.open("draw");
      return this.#drawing.trace(files[0]);
    }
    const fault = await (await this.#loadFromFile())?.take(files, this.#lastPicture);
    await this.open("file");
    if (fault) this.say(fault);
    else find("#workshop-race").focus();
  }

  async #loadFromFile() {
    try {
      const { startFromFile } = await import("./from-file.js");
      return (this.#fromFile ??= startFromFile(this));
    } catch (error) {
      this.say(`The importer could not be loaded: ${causeOf(error)}`);
    }
  }

  /** @param {string} code */
  openCode(code) {
    this.#enter("view");
    this.show((workshop) => workshop.showCode(code), "The track in this link does not open: ");
    find("#workshop-race").focus();
  }

  /** @param {{ id?: string, fingerprint: string, json: string }} picked */
  openPicked(picked) {
    this.#enter("view");
    this.#kept = picked;
    this.show((workshop) => workshop.showFile(picked.json));
  }

  /**
   * Makes a change, and brings the board and the panel up to date.
   * @param {(workshop: Workshop) => unknown} change
   * @param {string} [lead] What comes before the cause, if the change is refused.
   */
  show(change, lead = "") {
    let refusal;
    try {
      change(this.workshop);
    } catch (error) {
      refusal = `${lead}${causeOf(error)}.`;
    }
    const panel = this.workshop.panel();
    const shownName = panel.editor?.name ?? panel.track?.name;
    setValue(name, shownName ?? "");
    name.disabled = shownName === undefined;
    const items = (/** @type {string[]} */ texts) => texts.map((text) => create("li", {}, text));
    fill(find("#workshop-facts"), panel.track?.facts ?? [], items);
    fill(find("#workshop-problems"), panel.track?.problems ?? [], items);
    this.#followWithLine(panel.track?.length ?? 0);
    this.#drawing.showPanel(panel);
    this.#trackActions.showPanel(panel);
    this.fail(refusal ?? panel.failure ?? "");
    this.say("");
    this.redraw();
  }

  /** Follows whether this page may change the race. */
  showControl() {
    this.#trackActions.showPanel(this.workshop.panel());
  }

  /** The drawing as a track file, whichever tab is open. */
  async draftJson() {
    await this.#drawing.restored();
    return this.workshop.draftJson();
  }

  /** Makes the track on show the drawing. */
  async editShown() {
    this.workshop.copyToDraft(this.keptId);
    this.#drawing.save();
    await this.open("draw");
  }

  /** @param {{ id: string, name: string }} kept What the track on show is now kept as. */
  noteKept({ id, name }) {
    const { editor, track } = this.workshop.panel();
    this.#kept = { id, fingerprint: track?.fingerprint };
    if (editor) this.workshop.noteKept(id);
    this.#rename(name);
  }

  noteRemoved() {
    this.#kept = {};
    this.show(() => {});
  }

  /** @param {string} to */
  #rename(to) {
    name.value = to;
    this.show((workshop) => workshop.rename(to));
    if (this.tab === "file") this.#fromFile?.noteName(to);
    this.#drawing.save();
  }

  /** @param {Tab | undefined} tab */
  #noteTab(tab) {
    this.tab = tab;
    remember("race/drawing", tab === "draw");
    // A reload should not bring back a link's track over what has been done since.
    if (tab !== "view" && location.hash.startsWith(LINK_PREFIX)) history.replaceState(null, "", "#/race");
  }

  redraw() {
    if (this.#drawPending) return;
    this.#drawPending = true;
    requestAnimationFrame(() => {
      this.#drawPending = false;
      this.workshop.draw(rem());
    });
  }

  /**
   * Says why there is no track, in its place.
   * @param {string} text
   */
  fail(text) {
    Object.assign(find("#workshop-failure"), { textContent: text, hidden: !text });
  }

  /** @param {string} text */
  say(text) {
    setText(find("#workshop-message"), text);
  }

  /** @param {boolean} busy */
  setBusy(busy) {
    canvas.ariaBusy = String(busy);
    if (!busy) this.#busy?.resolve();
    this.#busy = busy ? (this.#busy ?? Promise.withResolvers()) : undefined;
  }

  async settled() {
    await this.#busy?.promise;
  }

  /** @param {Tab} tab */
  #enter(tab) {
    this.#noteTab(tab);
    [this.#kept, dialog.dataset.tab] = [{}, tab];
    press(buttons("#workshop-tabs button"), tab);
    for (const other of document.querySelectorAll("dialog"))
      if (other !== dialog && other.id !== "stopped") other.close();
    if (!dialog.open) dialog.showModal();
    this.show((workshop) => workshop.showNothing());
    // Now, so that the board knows its size before anything is placed on it.
    this.workshop.draw(rem());
  }

  #showRandom(roll = false) {
    if (roll) seed.value = String(Math.floor(Math.random() * MAX_ROLLED_SEED));
    this.show((workshop) => workshop.showRandom(seed.value, difficulty.value, obstacles.value), "No circuit: ");
  }

  #watchBoard() {
    const { workshop } = this;
    const look = (/** @type {() => void} */ move) => (move(), this.redraw());
    const edit = (/** @type {() => unknown} */ change) => this.tab === "draw" && this.show(change);
    // A field that is being typed in must be applied before a press changes what the panel shows.
    canvas.addEventListener("pointerdown", () => canvas.focus({ preventScroll: true }));
    watchGestures(canvas, {
      pan: (dx, dy) => look(() => workshop.pan(dx, dy)),
      zoom: (factor, x, y) => look(() => workshop.zoom(factor, x, y)),
      tap: (x, y) => {
        edit(() => workshop.tap(x, y));
        this.#drawing.save();
      },
      grab: (x, y) => {
        let held = false;
        edit(() => (held = workshop.grab(x, y)));
        return held;
      },
      drag: (x, y) => edit(() => workshop.drag(x, y)),
      release: (keep) => {
        edit(() => workshop.release(keep));
        this.#drawing.save();
      },
    });
    find("#board-fit").onclick = () => look(() => workshop.fit());
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }
}
