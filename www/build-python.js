// Python's part of the site: Pyodide, NumPy for it, and what runs a bot.
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];
/** npm has no NumPy. Its platform, pyemscripten_2026_0, must be that of the Pyodide in package.json. */
const NUMPY = {
  url: "https://files.pythonhosted.org/packages/17/b2/61f2d05541958d904dd53fc991ad5f40211958b96a78fd79ecc5f3b18d3f/numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
  sha256: "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
};

/** @param {string} work */
async function numpyWheel(work) {
  const path = join(work, `numpy-${NUMPY.sha256.slice(0, 12)}.whl`);
  const advice = `Download ${NUMPY.url} yourself, and save it as ${path}`;
  const download = () =>
    fetch(NUMPY.url)
      .then(async (response) => Buffer.from(await response.arrayBuffer()))
      .catch((cause) => Promise.reject(new Error(`NumPy could not be fetched. ${advice}`, { cause })));
  const bytes = existsSync(path) ? readFileSync(path) : await download();
  if (createHash("sha256").update(bytes).digest("hex") !== NUMPY.sha256) throw new Error(`NumPy is damaged. ${advice}`);
  writeFileSync(path, bytes);
  return bytes;
}

/**
 * Python's memory once it has started. Loading that takes a fifth of the time that starting does.
 * @param {string} work
 */
async function snapshot(work) {
  /** @type {typeof import("pyodide")} */
  const { loadPyodide, version } = await import(pathToFileURL(join(work, "node_modules/pyodide/pyodide.mjs")).href);
  const path = join(work, `snapshot-${version}.gz`);
  if (!existsSync(path)) {
    const pyodide = await loadPyodide({ _makeSnapshot: true, _sysExecutable: "python" });
    writeFileSync(`${path}.part`, gzipSync(pyodide.makeMemorySnapshot(), { level: 9 }));
    renameSync(`${path}.part`, path);
  }
  return readFileSync(path);
}

/**
 * The modules of botlib as one text, which defines `load_botlib(name)` and no other name.
 * @param {string} folder
 */
function joinBotlib(folder) {
  const modules = readdirSync(folder).filter((name) => /^[a-z].*\.py$/.test(name));
  const entry = (/** @type {string} */ name) =>
    `        "botlib.${name.replace(".py", "")}": r'''\n${readFileSync(join(folder, name), "utf8").replaceAll("\r", "")}''',\n`;
  return `def load_botlib(module):
    import importlib.util, sys

    sources = {
        "botlib": "",
${modules.sort().map(entry).join("")}    }

    class Importer:
        def find_spec(self, name, *_):
            return importlib.util.spec_from_loader(name, self, is_package=True) if name in sources else None

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            exec(compile(sources[module.__name__][1:], module.__name__, "exec"), vars(module))

    sys.meta_path.insert(0, Importer())
    return importlib.import_module("botlib." + module)
`;
}

/**
 * By their paths in the build's folder. `parts.json` has the sizes of what is loaded together, for the progress bar.
 * @param {string} work
 * @param {string} botlib Its folder.
 * @returns {Promise<[string, Uint8Array][]>}
 */
export async function pythonFiles(work, botlib) {
  const pyodide = PYODIDE.map((name) => [name, readFileSync(join(work, "node_modules/pyodide", name))]);
  /** @type {Record<string, Record<string, Uint8Array>>} */
  const parts = {
    python: {
      ...Object.fromEntries(pyodide),
      "snapshot.bin": await snapshot(work),
      "botlib.py": Buffer.from(joinBotlib(botlib)),
    },
    numpy: { "numpy.whl": await numpyWheel(work) },
  };
  const sizesOf = (/** @type {Record<string, Uint8Array>} */ files) =>
    Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, bytes.length]));
  const sizes = JSON.stringify({ python: sizesOf(parts.python), numpy: sizesOf(parts.numpy) });
  const files = { ...parts.python, ...parts.numpy, "parts.json": Buffer.from(sizes) };
  return Object.entries(files).map(([name, bytes]) => [`python/${name}`, bytes]);
}

/**
 * Pyodide's package has no licence files, so this puts them into its folder, and returns that.
 * @param {string} work
 * @param {string} licences
 */
export function pyodidePackage(work, licences) {
  cpSync(licences, join(work, "node_modules/pyodide"), { recursive: true });
  return join(work, "node_modules/pyodide");
}
