// The workshop's Draw tab: its tools, keys and picture, and the draft that survives a reload.
import { buttons, causeOf, find, isTyping, press, setText } from "../dom.js";
import { Workshop } from "../pkg/botyard_race_web.js";
import { inBrowser, keepWork, storedEntries } from "../storage.js";

/** @typedef {import("../pkg/botyard_race_web.js").Edit} Edit */

/** The keys of the pictures, beside the draft. */
export const PICTURE_PREFIX = "picture";
const NUDGE_PX = 3;
/** @type {Record<string, Edit>} */
const KEYS = {
  Delete: "removePoint",
  Backspace: "removePoint",
  ArrowLeft: { nudge: [-NUDGE_PX, 0] },
  ArrowRight: { nudge: [NUDGE_PX, 0] },
  ArrowUp: { nudge: [0, NUDGE_PX] },
  ArrowDown: { nudge: [0, -NUDGE_PX] },
  PageUp: { select: -1 },
  PageDown: { select: 1 },
};

/** @param {import("./workshop.js").WorkshopDialog} dialog */
export function startDrawing(dialog) {
  const { workshop } = dialog;
  const [width, length, chooser] = ["#draw-width", "#draw-length", "#picture-chooser"].map((id) =>
    find(id, HTMLInputElement),
  );
  const [barrierShape, scattering] = [
    ["#barrier-length", "#barrier-angle"],
    ["#scatter-count", "#scatter-seed"],
  ].map((ids) => ids.map((id) => find(id, HTMLInputElement)));
  const tools = buttons("#draw-tools button");
  /** A draft that does not open must not be written over. */
  let mayStore = false;
  let stored = "";
  /** @type {Promise<string | undefined> | undefined} */
  let restoring;
  /** Of the picture that the workshop has, or is about to get. @type {string | undefined} */
  let pictureKey;

  async function restore() {
    try {
      const draft = await inBrowser("drafts", (store) => store.get("track"));
      if (draft) workshop.restoreDraft(draft);
      pictureKey = undefined;
      [mayStore, stored] = [true, JSON.stringify(workshop.storedDraft())];
    } catch (error) {
      return `Your stored draft does not open, and new changes are not stored: ${causeOf(error)}.`;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  const store = (key, value) =>
    keepWork("drafts", key, value).then(
      () => key === "track" && otherTabs.postMessage(key),
      (error) => dialog.say(`The draft could not be stored: ${causeOf(error)}`),
    );

  // All tabs have one draft and one history, or the last to store would wipe out the others' work.
  const otherTabs = new BroadcastChannel("draft");
  otherTabs.onmessage = async () => {
    [restoring, mayStore] = [undefined, false];
    if (dialog.tab === "draw") await dialog.open("draw");
  };

  function save() {
    const draft = workshop.storedDraft();
    if (!mayStore || JSON.stringify(draft) === stored) return;
    stored = JSON.stringify(draft);
    store("track", draft);
  }

  /** @param {Edit} edit */
  function edit(edit) {
    let refusal = "";
    dialog.show(() => {
      try {
        workshop.edit(edit);
      } catch (error) {
        refusal = `${causeOf(error)}.`;
      }
    });
    dialog.say(refusal);
    save();
  }

  for (const button of tools) {
    button.onclick = () => edit({ tool: /** @type {import("../pkg/botyard_race_web.js").Tool} */ (button.value) });
  }
  for (const button of buttons("#workshop .edit")) button.onclick = () => edit(/** @type {Edit} */ (button.value));
  width.oninput = () => edit({ width: width.valueAsNumber });
  width.onchange = () => edit("commit");
  length.onchange = () => edit({ length: length.valueAsNumber });
  find("#barrier-fields").onchange = () =>
    edit({ barrier: [barrierShape[0].valueAsNumber, barrierShape[1].valueAsNumber] });
  find("#scatter").onsubmit = (event) => {
    event.preventDefault();
    edit({ scatter: [scattering[0].value, scattering[1].value] });
  };
  find("#picture-add").onclick = () => chooser.click();
  find("#picture-remove").onclick = () => {
    dialog.show(() => workshop.tracePicture(false));
    save();
  };
  chooser.onchange = () => {
    const [chosen] = chooser.files ?? [];
    chooser.value = "";
    return chosen && trace(chosen);
  };
  // On the window, since a button that disables itself drops the focus.
  addEventListener("keydown", (event) => {
    if (dialog.tab !== "draw" || isTyping(event) || document.querySelector(".question")) return;
    /** @type {Record<string, Edit>} */
    const history = { z: event.shiftKey ? "redo" : "undo", y: "redo" };
    const plain = event.target === width ? undefined : KEYS[event.key];
    const wanted = event.ctrlKey || event.metaKey ? history[event.key.toLowerCase()] : plain;
    if (!wanted) return;
    event.preventDefault();
    edit(wanted);
  });

  /** @param {File} file */
  async function trace(file) {
    const limit = Workshop.maxFileBytes();
    if (file.size > limit) return dialog.say(`${file.name} is larger than ${limit / 1e6} MB.`);
    const picture = await createImageBitmap(file).catch(() => undefined);
    if (!picture) return dialog.say(`${file.name} is no picture that this browser opens. Try PNG or JPEG.`);
    const key = `${PICTURE_PREFIX}/${Date.now()}`;
    // Before the draft, which another tab opens as soon as it is stored.
    if (mayStore) await store(key, new Blob([await file.arrayBuffer()], { type: file.type }));
    workshop.loadPicture((pictureKey = key), picture);
    dialog.show(() => workshop.tracePicture(true));
    save();
    if (mayStore) await forgetUnusedPictures();
  }

  async function forgetUnusedPictures() {
    for (const [key] of await storedEntries("drafts", PICTURE_PREFIX)) {
      if (!workshop.pictureKeys().includes(key)) await inBrowser("drafts", (store) => store.delete(key));
    }
  }

  /** @param {string} key */
  async function loadPicture(key) {
    pictureKey = key;
    try {
      const picture = await createImageBitmap(await inBrowser("drafts", (store) => store.get(key)));
      if (key === pictureKey) workshop.loadPicture(key, picture);
      dialog.redraw();
    } catch {
      dialog.say("The picture of this drawing is not in this browser.");
    }
  }

  return {
    save,
    trace,
    /** Resolves with what went wrong, if anything did. */
    restored: () => (restoring ??= restore()),
    /** @param {import("../pkg/botyard_race_web.js").WorkshopPanel} panel */
    showPanel({ editor, track }) {
      if (!editor) return;
      press(tools, editor.tool);
      setText(find("#draw-hint"), editor.hint);
      setText(find("#draw-width-value"), `${editor.width} m`);
      Object.assign(width, { min: editor.widths[0], max: editor.widths[1], value: editor.width });
      Object.assign(length, { value: track?.length ?? "", disabled: !track });
      const allowed = { undo: editor.canUndo, redo: editor.canRedo, removePoint: editor.hasSelection, reverse: track };
      for (const [name, may] of Object.entries(allowed)) buttons(`#workshop .edit[value=${name}]`)[0].disabled = !may;
      const placesObstacles = editor.tool === "cones" || editor.tool === "barriers";
      setText(find("#workshop .edit[value=removePoint]"), placesObstacles ? "Remove obstacle" : "Remove point");
      find("#scatter").hidden = !placesObstacles || !track;
      find("#barrier-fields").hidden = !editor.barrier;
      editor.barrier?.forEach((value, index) => (barrierShape[index].value = String(value)));
      find("#picture-remove").hidden = !editor.picture;
      if (editor.picture && editor.picture !== pictureKey) loadPicture(editor.picture);
    },
  };
}
