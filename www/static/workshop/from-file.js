// The workshop's Import tab: one file, its options and its report.
import { causeOf, create, find } from "../dom.js";
import { importFile, readStart, warmImporter } from "./importer.js";

/** @param {import("./workshop.js").WorkshopDialog} dialog */
export function startFromFile(dialog) {
  const form = find("#import-options", HTMLFormElement);
  const chooser = find("#import-chooser", HTMLInputElement);
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  /** @type {{ bytes: ArrayBuffer, name: string } | undefined} */
  let file;
  /** @type {string | undefined} */
  let typedName;

  /** @param {[string, string][]} notes */
  function showNotes(notes) {
    const entries = notes.flatMap(([heading, text], index) => [
      ...(heading === notes[index - 1]?.[0] ? [] : [create("dt", {}, heading)]),
      create("dd", {}, text),
    ]);
    find("#import-notes").replaceChildren(...entries);
  }

  async function run() {
    form.hidden = !file;
    find("#import-empty").hidden = Boolean(file);
    find("#import-file").textContent = file?.name ?? "";
    if (!file) return dialog.show((workshop) => workshop.showNothing());
    const unread = [...form.querySelectorAll("input")].find((input) => input.validity.badInput);
    if (unread) {
      dialog.show((workshop) => workshop.showNothing());
      return dialog.fail(`“${unread.labels?.[0].textContent.trim()}” must be a number, or empty.`);
    }
    const options = [...new FormData(form)].map(([flag, value]) => /** @type {[string, string]} */ ([flag, value]));
    const { name } = file;
    dialog.setBusy(true);
    const outcome = await importFile(file, [...options, ["name", typedName ?? ""]]);
    if (!outcome) return;
    dialog.setBusy(false);
    if (dialog.tab !== "file") return;
    const { imported, refusal, fields } = outcome;
    showNotes(imported?.notes ?? []);
    dialog.show((workshop) => (imported ? workshop.showFile(imported.json) : workshop.showNothing()));
    if (refusal) dialog.fail(`${name} was not imported: ${refusal}.`);
    const rare = find("#import-rare", HTMLDetailsElement);
    rare.open ||= fields.some((name) => rare.contains(field(name)));
  }

  form.onsubmit = (event) => event.preventDefault();
  form.onchange = ({ target }) => {
    // Each sets the size.
    if (target === field("scale")) field("length").value = "";
    if (target === field("length")) field("scale").value = "";
    return run();
  };
  find("#import-choose").onclick = find("#import-another").onclick = () => chooser.click();
  chooser.onchange = () => {
    const [chosen] = chooser.files ?? [];
    chooser.value = "";
    return chosen && dialog.openFile(chosen);
  };
  addEventListener("dragenter", ({ dataTransfer }) => dataTransfer?.types.includes("Files") && warmImporter());

  return {
    enter() {
      warmImporter();
      return run();
    },
    /** @param {string} name */
    noteName: (name) => (typedName = name),
    /** @param {File} chosen */
    async take(chosen) {
      warmImporter();
      try {
        [file, typedName] = [{ bytes: await readStart(chosen), name: chosen.name }, undefined];
      } catch (error) {
        return `${chosen.name} cannot be read: ${causeOf(error)}`;
      }
      form.reset();
      showNotes([]);
    },
  };
}
