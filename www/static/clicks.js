// Keeps a click from doing more than it was meant to.

/** What the last click was on, and what that said then. @type {[Element | null, string]} */
let clicked = [null, ""];
let focusCameByPointer = false;

/** @param {Event} event */
const controlOf = ({ target }) => (target instanceof Element ? target.closest("button, a") : null);

// The first click of two may change what lies under the pointer, as when Apply asks a question or a dialog closes.
addEventListener(
  "click",
  (event) => {
    if (!event.isTrusted) return;
    const control = controlOf(event);
    const isSame = control === clicked[0] && control?.textContent === clicked[1];
    if (event.detail > 1 && control && !isSame) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      clicked = [control, control?.textContent ?? ""];
    }
  },
  true,
);

// The space bar presses a control that was reached by keyboard. After a click, it is the game's key again.
addEventListener("pointerdown", () => (focusCameByPointer = true), true);
addEventListener(
  "keydown",
  ({ key }) => {
    const focused = document.activeElement;
    if (key === "Tab") focusCameByPointer = false;
    const isLeftOver = focusCameByPointer && focused?.matches("button, summary, select") && !focused.closest("dialog");
    if (key === " " && isLeftOver && focused instanceof HTMLElement) focused.blur();
  },
  true,
);
