// The worker of a Python bot. It is copied as text, so it uses nothing but its argument.

/**
 * Starts Pyodide in the sandbox's worker, which may fetch nothing, from the files that the page hands in.
 * It says "ready" for each lot of files: first its own, and then perhaps NumPy's.
 * @param {typeof import("./runtime.js").runInSandbox} serve
 */
export function runPython(serve) {
  const [tell, realFetch] = [postMessage.bind(globalThis), fetch];
  const asModule = (/** @type {ArrayBuffer} */ bytes) =>
    import(URL.createObjectURL(new Blob([bytes], { type: "text/javascript" })));
  const asText = (/** @type {ArrayBuffer} */ bytes) => new TextDecoder().decode(bytes);
  /** @type {import("pyodide").PyodideAPI} */
  let pyodide;

  /** @param {Record<string, ArrayBuffer>} files */
  async function start(files) {
    const headers = { "content-type": "application/wasm" };
    globalThis.fetch = async (url) => new Response(files[String(url).replace(/.*\//, "")], { headers });
    pyodide = await (
      await asModule(files["pyodide.mjs"])
    ).loadPyodide({
      indexURL: "https://python.invalid/",
      createPyodideModule: (await asModule(files["pyodide.asm.mjs"])).default,
      lockFileContents: asText(files["pyodide-lock.json"]),
      _loadSnapshot: new Response(
        new Blob([files["snapshot.bin"]]).stream().pipeThrough(new DecompressionStream("gzip")),
      ).arrayBuffer(),
      stdout: (/** @type {string} */ line) => console.log(line),
      stderr: (/** @type {string} */ line) => console.warn(line),
    });
    globalThis.fetch = realFetch;
    pyodide.setStdin({ error: true });
    // The snapshot has the generator's state too.
    pyodide.runPython(`${asText(files["botlib.py"])}\nload_botlib("sandboxed"); import random; random.seed()`);
  }

  /** @param {ArrayBuffer} wheel */
  function addNumpy(wheel) {
    pyodide.unpackArchive(wheel, "wheel", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
    pyodide.runPython("import importlib; importlib.invalidate_caches(); import numpy, numpy.random");
  }

  /** @param {MessageEvent} event */
  async function takeFiles({ data: { files }, ports }) {
    if (ports.length) return removeEventListener("message", takeFiles);
    await (files["numpy.whl"] ? addNumpy(files["numpy.whl"]) : start(files));
    tell({ ready: true });
  }

  addEventListener("message", takeFiles);
  serve((write, { code, hasLibrary, files = [] }) => {
    for (const [path, bytes] of files) {
      pyodide.FS.mkdirTree(`${pyodide.FS.cwd()}/${path.replace(/[^/]*$/, "")}`);
      pyodide.FS.writeFile(path, bytes);
    }
    const bot = pyodide.pyimport("botlib.sandboxed").SandboxedBot(code, write, hasLibrary);
    const [answer, tune] = [bot.answer, bot.tune];
    const endLine = pyodide.runPython("import os, sys; lambda: (sys.__stdout__.flush(), os.fsync(1)) and None");
    const check = (/** @type {string | undefined} */ fault) => {
      // Pyodide would hold back what was printed without a line's end.
      endLine();
      if (fault) throw new Error("The bot has failed.", { cause: JSON.parse(fault) });
    };
    check(bot.load());
    return { answer: (text) => check(answer(text)), tune };
  });
}
