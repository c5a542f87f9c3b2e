// The buttons that dialogs share: Close in the title, and Copy beside each snippet.
import { create } from "./dom.js";

const COPIED_MS = 1500;

document.querySelectorAll("dialog").forEach(addSharedButtons);

/** @param {HTMLDialogElement} dialog */
function addSharedButtons(dialog) {
  const close = create("button", { type: "button", className: "close", ariaLabel: "Close" }, "✕");
  close.onclick = () => dialog.close();
  dialog.querySelector(".title")?.append(close);
  for (const code of dialog.querySelectorAll(".snippet code")) code.after(copyButton(code));
}

/** @param {HTMLElement} element A dialog that is not in the page yet. */
export function addDialog(element) {
  const dialog = /** @type {HTMLDialogElement} */ (element);
  addSharedButtons(dialog);
  document.body.append(dialog);
  return dialog;
}

/** @param {Element} code */
function copyButton(code) {
  const button = create("button", { className: "copy" }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A page from another machine is no secure context, so it has no clipboard.
      getSelection()?.selectAllChildren(code);
      button.textContent = "Press Ctrl+C";
    }
    setTimeout(() => (button.textContent = "Copy"), COPIED_MS);
  };
  return button;
}
