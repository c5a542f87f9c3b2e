// Asks a person before something is ended, replaced or removed.
import { addDialog } from "./dialogs.js";
import { create } from "./dom.js";

/**
 * Resolves with the key of the answer, or with nothing if the person changes their mind.
 * @template {string} Key
 * @param {string} title
 * @param {string} text
 * @param {Record<Key, string>} answers The text of each button. The last is the main one.
 * @returns {Promise<Key | undefined>}
 */
export function choose(title, text, answers) {
  const entries = /** @type {[Key, string][]} */ (Object.entries(answers));
  // Cancel has the focus, so that a second press of Enter agrees to nothing.
  const buttons = [["", "Cancel"], ...entries].map(([value, label]) => create("button", { value }, label));
  buttons[0].autofocus = true;
  buttons[entries.length].className = "primary";
  const parts = [create("h2", {}, title), create("p", {}, text), create("footer", {}, ...buttons)];
  const dialog = addDialog(
    create("dialog", { className: "question", role: "alertdialog", ariaLabel: title }, ...parts),
  );
  for (const button of buttons) button.onclick = () => dialog.close(button.value);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(entries.find(([key]) => key === dialog.returnValue)?.[0]);
    };
  });
}

/**
 * @param {string} title
 * @param {string} text
 * @param {string} yes The text of the button that agrees.
 */
export const agrees = async (title, text, yes) => (await choose(title, text, { yes })) === "yes";
