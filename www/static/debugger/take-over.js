// Asks who is to drive what on a new branch.
import { find, html, setOptions, setText } from "../dom.js";

const dialog = /** @type {HTMLDialogElement} */ (
  html`
    <dialog id="take-over" aria-labelledby="take-over-title">
      <div class="title">
        <h2 id="take-over-title"></h2>
        <button class="close" aria-label="Close">✕</button>
      </div>
      <p>
        The game branches off in this page alone, and sets no record. Everyone else repeats what they did until the
        branch disturbs them, and then the house plays for them.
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
  `
);
document.body.append(dialog);

/** @param {import("./debugger.js").Desk} desk */
export function openTakeOver({ game, words, deck, order }) {
  const wasLive = deck.timePanel().mode === "live";
  if (!order("hold")) return;
  dialog.onclose = () => wasLive && deck.timePanel().mode !== "branch" && order("live");
  const [{ players, focus, moment, mode }, select] = [deck.timePanel(), find("select", HTMLSelectElement, dialog)];
  setText(find("#take-over-title"), mode === "branch" ? "Take over from the same tick" : `Take over from ${moment}`);
  setText(find("#take-over-kind"), words.player);
  setText(find("#take-over-self"), words.drive);
  setOptions(select, players, focus ?? players[0]?.[0]);
  const fork = (/** @type {import("../pkg/botyard_race_web.js").Order} */ fork) => {
    dialog.close();
    order(fork);
    find(`#${game} > .stage [tabindex]`).focus({ preventScroll: true });
  };
  find("#take-over-house").onclick = () => fork({ handOver: Number(select.value) });
  find("#take-over-self").onclick = () => fork({ drive: Number(select.value) });
  dialog.showModal();
}
