// What can be done with the track on show: race it, keep it, export it, share it or remove it.
import { buttons, causeOf, download, find, setText } from "../dom.js";

export const LINK_PREFIX = "#/race/track/";

/**
 * @param {import("./workshop.js").WorkshopDialog} dialog
 * @param {import("./workshop.js").RaceParts} race
 */
export function startTrackActions(dialog, { view, session, kept }) {
  const { workshop } = dialog;
  const race = find("#workshop-race", HTMLButtonElement);
  const link = find("#workshop-link");
  let warned = false;
  let working = false;

  /** Gives the track a name of its own among the kept ones, and returns a function that then keeps it. */
  async function prepareToKeep() {
    const { track, editor } = workshop.panel();
    if (!track) return;
    const { name, replaced } = await kept.placeFor(track, editor?.keptAs);
    if (name !== track.name) dialog.rename(name);
    const [id, json] = [workshop.panel().track?.id ?? track.id, workshop.json()];
    return async () => {
      await kept.keep(id, json);
      await replaced?.remove();
      if (editor) dialog.noteKept(id);
      return name;
    };
  }

  /**
   * A click may end the typing of an option, and so must wait for the import that this starts.
   * @param {() => unknown} act
   */
  const whenSettled = (act) => async () => {
    if (working) return;
    working = true;
    try {
      await dialog.settled();
      if (workshop.panel().track) await act();
    } catch (error) {
      dialog.say(causeOf(error));
    } finally {
      working = false;
    }
  };

  race.onclick = whenSettled(async () => {
    const confirmed = warned;
    // A seed is enough to get a random circuit back.
    const keep = dialog.tab === "random" || dialog.picked ? undefined : await prepareToKeep();
    const [form] = view.setupForm() ?? [];
    if (!form) return dialog.say("The race has not started yet.");
    const warning = view.changeSetup({ ...form, track: workshop.json() }, confirmed);
    if (warning) {
      dialog.say(warning);
      warned = true;
      return setText(race, "Disconnect and race");
    }
    await keep?.().catch((error) => session.notify(`The track is racing, but it was not kept: ${causeOf(error)}`));
    find("#workshop", HTMLDialogElement).close();
  });

  find("#workshop-keep").onclick = whenSettled(async () => {
    const name = await (await prepareToKeep())?.();
    dialog.say(`Kept as “${name}”, under Track and setup.`);
  });

  find("#workshop-remove").onclick = whenSettled(async () => {
    await dialog.picked?.remove?.();
    dialog.picked = undefined;
    dialog.show(() => {});
    dialog.say("Removed from your tracks. Keep brings it back.");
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
    /** @param {import("../pkg/botyard_race_web.js").WorkshopPanel} panel */
    showPanel({ track, editor }) {
      [warned, link.hidden] = [false, true];
      setText(race, "Race it");
      for (const button of buttons("#workshop footer .needs-track")) button.disabled = !track;
      const mayRace = session.status?.mayControl ?? true;
      race.disabled = !track || !mayRace;
      race.title = mayRace ? "" : "Only a page on the bridge's own computer has the controls";
      find("#workshop-share").hidden = !editor && !track?.code;
      find("#workshop-edit").hidden = Boolean(editor);
      find("#workshop-keep").hidden = Boolean(dialog.picked?.remove);
      find("#workshop-remove").hidden = !dialog.picked?.remove;
    },
  };
}
