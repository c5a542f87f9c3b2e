// The workshop's Import tab: the files of one track, their options and its report.
import { causeOf, create, find } from "../dom.js";
import { importFiles, readStart, warmImporter } from "./importer.js";
import { startLoopChooser } from "./loop-chooser.js";

/** A folder of one circuit has fewer. */
const MAX_FILES = 12;
const [PICTURE, YAML] = [/\.(png|pgm)$/i, /\.ya?ml$/i];

/** @param {import("./workshop.js").WorkshopDialog} dialog */
export function startFromFile(dialog) {
  const form = find("#import-options", HTMLFormElement);
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  /** @type {{ bytes: ArrayBuffer, name: string }[]} */
  let files = [];
  /** Whether the file is one half of a ROS map. */
  let incomplete = false;
  const loops = startLoopChooser((path) => {
    field("path").value = path;
    return run();
  });
  /** @type {string | undefined} */
  let typedName;

  /** @param {[string, string][]} notes */
  function showNotes(notes) {
    const entries = notes.flatMap(([heading, text], index) => [
      ...(heading === notes[index - 1]?.[0] ? [] : [create("dt", { className: heading.toLowerCase() }, heading)]),
      create("dd", { className: heading.toLowerCase() }, text),
    ]);
    const isWarning = (/** @type {Element} */ entry) => entry.className === "warning";
    find("#import-warnings").replaceChildren(...entries.filter(isWarning));
    find("#import-notes").replaceChildren(...entries.filter((entry) => !isWarning(entry)));
  }

  async function run() {
    if (dialog.tab !== "file") return;
    const names = new Intl.ListFormat("en").format(files.map(({ name }) => name));
    form.hidden = files.length === 0;
    find("#import-empty").hidden = !form.hidden;
    find("#import-file").textContent = names;
    if (form.hidden) return dialog.show((workshop) => workshop.showNothing());
    const unread = [...form.querySelectorAll("input")].find((input) => input.validity.badInput);
    if (unread) {
      dialog.show((workshop) => workshop.showNothing());
      return dialog.fail(`“${unread.labels?.[0].textContent.trim()}” must be a number, or empty.`);
    }
    const options = [...new FormData(form)].map(([flag, value]) => /** @type {[string, string]} */ ([flag, value]));
    dialog.setBusy(true);
    const outcome = await importFiles(files, [...options, ["name", typedName ?? ""]]);
    if (!outcome) return;
    dialog.setBusy(false);
    if (dialog.tab !== "file") return;
    const { imported, refusal, fields } = outcome;
    incomplete = outcome.incomplete ?? false;
    showNotes(imported?.notes ?? []);
    loops.show(imported?.loops ?? [], field("path").value);
    dialog.show((workshop) => (imported ? workshop.showFile(imported.json) : workshop.showNothing()));
    const next = incomplete ? " Drop that here now." : "";
    if (refusal) dialog.fail(`${names} ${files.length > 1 ? "were" : "was"} not imported: ${refusal}.${next}`);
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

  const waitsForPicture = () => incomplete && !PICTURE.test(files[0].name);
  /** @param {File[]} chosen */
  const completesMap = (chosen) =>
    incomplete && chosen.length === 1 && (waitsForPicture() ? PICTURE : YAML).test(chosen[0].name);

  return {
    enter() {
      warmImporter();
      return run();
    },
    /** @param {string} name */
    noteName: (name) => (typedName = name),
    waitsForPicture,
    /**
     * @param {File[]} chosen
     * @param {File} [lastPicture] The one that was last taken for tracing.
     * @returns {Promise<string | undefined>} What went wrong.
     */
    async take(chosen, lastPicture) {
      if (chosen.length > MAX_FILES) return `These are ${chosen.length} files. Give only those of one track.`;
      warmImporter();
      const taken = completesMap(chosen) ? [...files] : [];
      for (const file of chosen) {
        try {
          taken.push({ bytes: await readStart(file), name: file.name });
        } catch (error) {
          return `${file.name} cannot be read: ${causeOf(error)}`;
        }
      }
      const yaml = taken.length === 1 && YAML.test(taken[0].name) ? new TextDecoder().decode(taken[0].bytes) : "";
      if (lastPicture && yaml.includes(lastPicture.name)) return this.take([...chosen, lastPicture]);
      [files, incomplete, typedName] = [taken, false, undefined];
      form.reset();
      showNotes([]);
      loops.show([], "");
    },
  };
}
