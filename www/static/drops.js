// Takes the files that are dropped anywhere on the page.

/** @param {(files: File[]) => unknown} take */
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
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    take(files);
  });
}
