// Takes a file that is dropped anywhere on the page.

/** @param {(file: File) => unknown} take */
export function watchDrops(take) {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  const showTarget = (/** @type {boolean} */ shown) => document.body.classList.toggle("dropping", shown);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    showTarget(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget ?? showTarget(false));
  addEventListener("drop", (event) => {
    showTarget(false);
    const [file] = event.dataTransfer?.files ?? [];
    if (!file) return;
    event.preventDefault();
    take(file);
  });
}
