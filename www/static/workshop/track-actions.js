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
  function whenSettled(act) {
    let isQueued = false;
    return async () => {
      // A second click while the first is under way would ask its question twice.
      if (isQueued) return;
      isQueued = true;
      await inTurn(async () => {
        await dialog.settled();
        if (dialog.tab && workshop.panel().track) await act();
      });
      isQueued = false;
    };
  }

  function snapshot() {
    const { name, fingerprint } = workshop.panel().track ?? {};
    return { json: workshop.json(), name, fingerprint, id: dialog.keptId };
  }
  const keptAs = async (/** @type {string | undefined} */ id) => (await kept.list()).tracks.find((it) => it.id === id);

  /**
   * @param {Awaited<ReturnType<typeof kept.place>>} placing
   * @param {string | undefined} fingerprint
   */
  async function store(placing, fingerprint) {
    await placing.keep();
    if (workshop.panel().track?.fingerprint === fingerprint) dialog.noteKept(placing);
  }

  /** Resolves with nothing if the person changes their mind. */
  async function place({ json, fingerprint, id } = snapshot()) {
    const earlier = await keptAs(id);
    // The kept file may have a newer name, or a drawing, that the one on show lacks.
    if (earlier && earlier.fingerprint === fingerprint) return { ...earlier, isKnown: true, async keep() {} };
    if (!earlier) return kept.place(json);
    const text = `You have changed its shape. Lap records belong to one exact shape, so those of “${earlier.name}” will not show for the new one.`;
    const answer = await choose(`Replace “${earlier.name}”?`, text, { replace: "Replace it", both: "Keep both" });
    return answer ? kept.place(json, { replaced: answer === "replace" ? earlier : undefined }) : undefined;
  }

  /**
   * @param {Awaited<ReturnType<typeof place>>} placing
   * @param {string | undefined} fingerprint
   */
  async function storeAndSay(placing, fingerprint) {
    if (!placing) return;
    await store(placing, fingerprint);
    if (placing.isKnown) dialog.say(`It is under Track and setup already, as “${placing.name}”.`);
    else dialog.say(`Kept as “${placing.name}”, under Track and setup.`);
  }

  race.onclick = whenSettled(async () => {
    // A seed is enough to get a random circuit back.
    const [shown, keeps] = [snapshot(), dialog.tab !== "random"];
    const placing = keeps ? await place(shown) : undefined;
    const [form] = view.setupForm() ?? [];
    if (!form) return dialog.say("The race has not started yet.");
    if ((keeps && !placing) || !(await changeSetup(parts, { ...form, track: (placing ?? shown).json }, "switch")))
      return;
    const complain = (/** @type {unknown} */ error) =>
      session.notify(`The track is racing, but it was not kept: ${causeOf(error)}`);
    if (placing) await store(placing, shown.fingerprint).catch(complain);
    find("#workshop", HTMLDialogElement).close();
  });

  find("#workshop-keep").onclick = whenSettled(async () => {
    const shown = snapshot();
    await storeAndSay(await place(shown), shown.fingerprint);
  });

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
    button.onclick = whenSettled(() => {
      const { track } = workshop.panel();
      download(`${track?.fileStem}.${button.value}`, text());
      if (button.value === "csv" && track?.hasObstacles)
        dialog.say("A table has no place for obstacles. Export JSON keeps them.");
    });
  }

  find("#workshop-share").onclick = whenSettled(() => {
    const url = new URL(LINK_PREFIX + workshop.panel().track?.code, location.href);
    url.hostname = session.status?.hosts[0] ?? url.hostname;
    setText(find("#workshop-link code"), url.href);
    link.hidden = false;
    find("#workshop-link .copy").click();
  });

  return {
    /** A kept track has one name. A random circuit is gone with its seed, so a name keeps it. */
    noteRenamed() {
      const [{ json, name, fingerprint, id }, isRandom] = [snapshot(), dialog.tab === "random"];
      return inTurn(async () => {
        const replaced = await keptAs(id);
        const isSame = replaced && replaced.fingerprint === fingerprint;
        if (isSame) await storeAndSay(await kept.place(replaced.json, { replaced, name }), fingerprint);
        else if (isRandom) await storeAndSay(await kept.place(json), fingerprint);
      });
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
