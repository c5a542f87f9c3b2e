// The languages that a bot can be written in. The rest of the studio knows them only through this interface.
import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { indentUnit } from "@codemirror/language";
import { completeFields } from "./completion.js";
import { findPythonConstants, findScriptConstants } from "./constants.js";
import { fetchFile, prepareFor, takeInterpreter } from "./interpreters.js";
import { nodeProgram, sandboxProgram } from "./program.js";
import { Sandbox } from "./sandbox.js";

/**
 * @typedef {object} Language
 * @property {string} printing How a bot prints.
 * @property {string} extension Of a downloaded program.
 * @property {import("@codemirror/state").Extension} editing
 * @property {(code: string) => import("./constants.js").Constant[]} findConstants
 * @property {(codes: string[]) => void} prepare Makes the next run of these programs start quickly.
 * @property {(code: string, hasLibrary: boolean, signal: AbortSignal) => Promise<Sandbox>} open
 * @property {(game: import("./protocols.js").GameName, bot: { name: string, code: string }) => Promise<string>} wholeProgram
 */

const [scriptSupport, pythonSupport] = [javascript(), python()];

/** @type {Record<import("./language-names.js").LanguageName, Language>} */
export const LANGUAGES = {
  js: {
    printing: "console.log(…)",
    extension: "mjs",
    editing: [scriptSupport, scriptSupport.language.data.of({ autocomplete: completeFields(/\??\./, (name) => name) })],
    findConstants: findScriptConstants,
    prepare() {},
    open: async (code, hasLibrary) => new Sandbox(sandboxProgram(code, hasLibrary), "classic"),
    wholeProgram: async (game, bot) => nodeProgram(game, bot),
  },
  python: {
    printing: "print(…)",
    extension: "py",
    editing: [
      pythonSupport,
      indentUnit.of("    "),
      pythonSupport.language.data.of({
        autocomplete: completeFields(/\[["']|\.get\(["']/, (name) =>
          name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
        ),
      }),
    ],
    findConstants: findPythonConstants,
    prepare: prepareFor,
    open: (code, _, signal) => takeInterpreter(code, signal),
    wholeProgram: async (
      game,
      { name, code },
    ) => `# A Botyard bot. Start botyard, and then: python3 FILE [--server URL] [--name NAME]
# There is no sandbox here, so read code that is not your own before you run it.

${code}


# ---- What connects it ----
${await (await fetchFile("botlib.py")).text()}

if __name__ == "__main__":
    load_botlib("program").Program(globals()).play(${JSON.stringify(name)}, "${game}")
`,
  },
};
