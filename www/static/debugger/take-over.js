// Asks who is to drive what on a new branch.
import { addDialog } from "../dialogs.js";
import { find, html, setOptions, setText } from "../dom.js";

const dialog = addDialog(html`
  <dialog id="take-over" aria-labelledby="take-over-title">
    <div class="title">
      <h2 id="take-over-title"></h2>
    </div>
    <p>
      The game branches off in this page alone, and sets no record. Everyone else repeats what they did until the branch
      disturbs them, and then the house plays for them.
    </p>
    <div class="fields">
      <label
        ><span id="take-over-kind"></span>
        <select></select
      ></label>
    </div>
    <footer>
      <button id="take-over-house">Hand it to the house</button>
      <button id="take-over-self" class="primary"></button>
    </footer>
  </dialog>
`);

/** @param {import("./context.js").DebuggerContext} context */
export function openTakeOver({ game, words, handle, act }) {
  const wasLive = handle.timePanel().mode === "live";
  if (!act("hold")) return;
  dialog.onclose = () => wasLive && handle.timePanel().mode !== "branch" && act("live");
  const [{ players, focus, moment, mode }, select] = [handle.timePanel(), find("select", HTMLSelectElement, dialog)];
  setText(find("#take-over-title"), mode === "branch" ? "Take over from the same tick" : `Take over from ${moment}`);
  setText(find("#take-over-kind"), words.player);
  setText(find("#take-over-self"), words.drive);
  setOptions(select, players, focus ?? players[0]?.[0]);
  const branch = (/** @type {import("../pkg/botyard_race_web.js").DebuggerAction} */ action) => {
    dialog.close();
    act(action);
    find(`#${game} > .stage [tabindex]`).focus({ preventScroll: true });
  };
  find("#take-over-house").onclick = () => branch({ handOver: Number(select.value) });
  find("#take-over-self").onclick = () => branch({ drive: Number(select.value) });
  dialog.showModal();
}
