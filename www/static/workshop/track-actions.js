// What can be done with the track on show: race it, keep it, edit it, export it, share it or remove it.
import { buttons, causeOf, find, setText } from "../dom.js";
import { download } from "../download.js";
import { keptTrack } from "../pkg/botyard_race_web.js";
import { choose } from "../question.js";
import { changeSetup } from "../race/change-setup.js";

export const LINK_PREFIX = "#/race/track/";

/**
 * @param {import("./workshop.js").WorkshopDialog} dialog
 * @param {import("./workshop.js").RaceParts} parts
 */
export function startTrackActions(dialog, parts) {
  const [{ workshop }, { view, session, kept }] = [dialog, parts];
  const race = find("#workshop-race", HTMLButtonElement);
  const link = find("#workshop-link");
  /** @type {Promise<unknown>} */
  let working = Promise.resolve();

  /** One at a time, since a click may end the typing of a name, and both change the kept tracks. */
  const inTurn = (/** @type {() => unknown} */ act) =>
    (working = working.then(act).catch((error) => dialog.say(causeOf(error))));

  /**
   * A click may also end the typing of an option, and so must wait for the import that this starts.
   * @param {() => unknown} act
   */
  const whenSettled = (act) => () =>
    inTurn(async () => {
      await dialog.settled();
      if (dialog.tab && workshop.panel().track) await act();
    });

  const snapshot = () => ({
    json: workshop.json(),
    fingerprint: workshop.panel().track?.fingerprint,
    id: dialog.keptId,
  });
  const keptAs = async (/** @type {string | undefined} */ id) => (await kept.list()).tracks.find((it) => it.id === id);

  /** Resolves with nothing if the person changes their mind. */
  async function prepareToKeep({ json, fingerprint, id } = snapshot()) {
    let earlier = await keptAs(id);
    if (earlier && earlier.fingerprint !== fingerprint) {
      const text = `You have changed its shape. Lap records belong to one exact shape, so those of “${earlier.name}” will not show for the new one.`;
      const answer = await choose(`Replace “${earlier.name}”?`, text, { replace: "Replace it", both: "Keep both" });
      if (!answer) return undefined;
      if (answer === "both") earlier = undefined;
    }
    const placing = await kept.place(json, earlier);
    const keep = async () => {
      await placing.keep();
      if (workshop.panel().track?.fingerprint === fingerprint) dialog.noteKept(placing);
    };
    return { ...placing, keep };
  }

  async function keep(shown = snapshot()) {
    const placing = await prepareToKeep(shown);
    await placing?.keep();
    if (placing?.isKnown) dialog.say(`It is under Track and setup already, as “${placing.name}”.`);
    else if (placing) dialog.say(`Kept as “${placing.name}”, under Track and setup.`);
  }

  race.onclick = whenSettled(async () => {
    // A seed is enough to get a random circuit back.
    const placing = dialog.tab === "random" ? { json: workshop.json(), async keep() {} } : await prepareToKeep();
    const [form] = view.setupForm() ?? [];
    if (!form) return dialog.say("The race has not started yet.");
    if (!placing || !(await changeSetup(parts, { ...form, track: placing.json }, "switch"))) return;
    await placing
      .keep()
      .catch((error) => session.notify(`The track is racing, but it was not kept: ${causeOf(error)}`));
    find("#workshop", HTMLDialogElement).close();
  });

  find("#workshop-keep").onclick = whenSettled(keep);

  find("#workshop-remove").onclick = whenSettled(async () => {
    const track = await keptAs(dialog.keptId);
    await track?.store.remove(track.id);
    dialog.noteRemoved();
    dialog.say("Removed from your tracks. Keep brings it back.");
  });

  find("#workshop-edit").onclick = whenSettled(async () => {
    const json = await dialog.draftJson();
    const [drawn, safe] = [json && keptTrack(json), [snapshot(), ...(await kept.list()).tracks]];
    if (drawn && safe.every((track) => track.fingerprint !== drawn.fingerprint)) {
      const text = `The editor holds one drawing at a time, and “${drawn.name}” is not among your kept tracks.`;
      const answer = await choose("Keep your drawing first?", text, { drop: "Drop it", keep: "Keep it" });
      if (!answer) return;
      const placing = answer === "keep" && (await kept.place(drawn.json));
      if (placing) await placing.keep().then(() => workshop.noteKept(placing.id));
    }
    await dialog.editShown();
  });

  for (const button of buttons("#workshop .export")) {
    const text = () => (button.value === "csv" ? workshop.csv() : workshop.json());
    button.onclick = whenSettled(() => download(`${workshop.panel().track?.fileStem}.${button.value}`, text()));
  }

  find("#workshop-share").onclick = whenSettled(() => {
    const url = new URL(LINK_PREFIX + workshop.panel().track?.code, location.href);
    url.hostname = session.status?.hosts[0] ?? url.hostname;
    setText(find("#workshop-link code"), url.href);
    link.hidden = false;
    find("#workshop-link .copy").click();
  });

  return {
    /** Keeps the track as it is now, whatever is on show by the time that is done. */
    keepShown() {
      const shown = snapshot();
      return inTurn(() => keep(shown));
    },
    /** @param {import("../pkg/botyard_race_web.js").WorkshopPanel} panel */
    showPanel({ track, editor }) {
      link.hidden = true;
      for (const button of buttons("#workshop footer .needs-track")) button.disabled = !track;
      const mayRace = session.status?.mayControl ?? true;
      race.disabled = !track || !mayRace;
      race.title = mayRace ? "" : "Only a page on the bridge's own computer has the controls";
      find("#workshop-share").hidden = !editor && !track?.code;
      find("#workshop-edit").hidden = Boolean(editor);
      find("#workshop-remove").hidden = Boolean(editor) || !dialog.keptId;
    },
  };
}
