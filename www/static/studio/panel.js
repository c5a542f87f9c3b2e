// The studio's panel: the toolbar, the choice of bot, and the editor. What the buttons do is the studio's business.
import { find, html, setOptions } from "../dom.js";
import { brief } from "./brief.js";
import { loading } from "./interpreters.js";
import { output } from "./output.js";

export const panel = html`
  <section id="studio" aria-label="Code">
    <a class="button" id="studio-leave" aria-label="Close the code, and return to the live game">✕</a>
    <p class="visit" hidden></p>
    <div class="toolbar">
      <button class="primary" id="run" aria-keyshortcuts="Control+Enter">
        Run <kbd class="keys" aria-hidden="true">Ctrl+↵</kbd>
      </button>
      <button id="stop">Stop</button>
      <select id="bot-choice" aria-label="Whose code"></select>
      <input id="bot-name" aria-label="Name" maxlength="64" />
      <div class="segments" id="bot-count">
        <button id="bot-add" aria-label="Add a bot" title="Add a copy of this bot">+</button>
        <button id="bot-remove" aria-label="Remove this bot" title="Remove this bot">−</button>
      </div>
      <div class="segments" id="code-language" role="group" aria-label="Language"></div>
      <button id="code-reset" title="Bring back the code that came with this. Ctrl+Z undoes that">Reset</button>
      <button id="code-restore" title="Bring back the whole demonstration as it came">Restore</button>
      <button id="code-download" title="A program that stands alone, and plays this bot through the bridge">
        Download
      </button>
    </div>
    <div id="editor"></div>
    <label id="loading" hidden><span></span> <progress></progress></label>
    <button id="fault" hidden></button>
    <p class="unseen" role="alert"></p>
  </section>
`;
panel.prepend(brief);
panel.append(output);

export const invitation = html`
  <section class="card" id="invitation">
    <button class="primary">Run the code</button>
    <p>It runs in a sandbox, and only when you say so.</p>
  </section>
`;

export const control = (/** @type {string} */ id) => find(`#${id}`, HTMLButtonElement, panel);
export const [choice, nameField] = [find("select", HTMLSelectElement, panel), find("input", HTMLInputElement, panel)];

/**
 * @param {import("./lesson.js").Bot[]} bots
 * @param {import("./lesson.js").Bot | undefined} shown
 * @param {number | undefined} room How many more there may be; none where a lesson fixes the bots.
 */
export function showBots(bots, shown, room) {
  setOptions(
    choice,
    bots.map(({ name }, index) => [index, name]),
    shown && bots.indexOf(shown),
  );
  choice.hidden = bots.length < 2;
  nameField.hidden = !shown || room === undefined;
  if (document.activeElement !== nameField) nameField.value = shown?.name ?? "";
  find("#bot-count", HTMLElement, panel).hidden = room === undefined;
  control("bot-add").disabled = !room;
  control("bot-remove").disabled = bots.length < 2;
  for (const id of ["editor", "stop", "code-language", "code-reset", "code-download"])
    find(`#${id}`, HTMLElement, panel).hidden = !shown;
}

/**
 * Says why a bot stopped, or with no text nothing.
 * @param {string} text
 * @param {() => void} [goThere]
 */
export function showFault(text, goThere) {
  Object.assign(control("fault"), { textContent: text, hidden: !text, onclick: goThere ?? null });
  find("[role=alert]", HTMLElement, panel).textContent = text;
}

/** @param {{ text: string, share?: number } | null} [progress] Without a share, the bar only shows that work goes on. */
export function showProgress(progress) {
  const [label, bar] = [find("#loading", HTMLElement, panel), find("progress", HTMLProgressElement, panel)];
  label.hidden = !progress;
  find("span", HTMLElement, label).textContent = progress?.text ?? "";
  if (progress?.share && progress.share < 1) bar.value = progress.share;
  else bar.removeAttribute("value");
}

loading.addEventListener("progress", (event) => showProgress(/** @type {CustomEvent} */ (event).detail));
