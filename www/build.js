// Makes the site: node build.js WORK SITE. The bridge's build script runs this once the wasm is in WORK/pkg.
// It prints the folder of each npm package that went into the site, for the licence notices.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { pyodidePackage, pythonFiles } from "./build-python.js";
import { writeViewers } from "./build-viewer.js";

const [work, site] = process.argv.slice(2).map((folder) => resolve(folder));
const source = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));

/** Each lies at the top of the build's folder, as the chunks do, so all of them reach its other files alike. */
const ENTRY_POINTS = {
  main: "main.js",
  "race-worker": "race/worker.js",
  "tag-worker": "tag/worker.js",
  "import-worker": "workshop/import-worker.js",
  styles: "styles/index.css",
};
/** These keep their addresses from build to build, because teachers edit them or link to them. */
const AT_THE_TOP = [".nojekyll", "games.json", "icon.svg", "lessons"];
/** Their functions become part of each bot, also of one that a student downloads, so they stay as they are written. */
const COPIED_AS_TEXT = ["runtime.js", "library.js", "python-worker.js"];
const STARTERS = ["driver.py", "driver.mjs", "agent.py", "agent.mjs"];

/** Installs into WORK, since a checkout that Cargo has made for `cargo install` is not ours to write to. */
function installPackages() {
  const [lock, installed] = [readFileSync(source("package-lock.json")), join(work, "node_modules/.installed")];
  if (existsSync(installed) && readFileSync(installed).equals(lock)) return;
  for (const file of [".npmrc", "package.json", "package-lock.json"]) cpSync(source(file), join(work, file));
  execSync("npm ci --omit=dev --ignore-scripts", { cwd: work, stdio: ["ignore", process.stderr, process.stderr] });
  writeFileSync(installed, lock);
}

/** The files that depend on each other, by their paths in the build's folder, and the npm packages in them. */
async function buildFiles() {
  const { outputFiles, metafile } = await esbuild.build({
    entryPoints: Object.entries(ENTRY_POINTS).map(([out, path]) => ({ in: source(`static/${path}`), out })),
    absWorkingDir: work,
    outdir: work,
    write: false,
    metafile: true,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2023",
    tsconfigRaw: {},
    plugins: [{ name: "botyard", setup: redirectImports }],
  });
  const files = new Map(outputFiles.map(({ path, contents }) => [relative(work, path), contents]));
  for (const [path, bytes] of await pythonFiles(work, source("../python/botlib"))) files.set(path, bytes);
  for (const path of [
    "sandbox.html",
    "download.html",
    "marking/report.html",
    ...COPIED_AS_TEXT.map((name) => `studio/${name}`),
  ]) {
    files.set(basename(path), readFileSync(source(`static/${path}`)));
  }
  for (const name of readdirSync(join(work, "pkg")).filter((name) => !name.endsWith(".d.ts"))) {
    const bytes = readFileSync(join(work, "pkg", name));
    const minified = name.endsWith(".js") && (await esbuild.transform(bytes, { minify: true, format: "esm" })).code;
    files.set(`pkg/${name}`, minified ? Buffer.from(minified) : bytes);
  }
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  return { files, packages: new Set(packages.map((path) => join(work, path))) };
}

/** @param {import("esbuild").PluginBuild} build */
function redirectImports(build) {
  build.onResolve({ filter: /\/pkg\// }, ({ path }) => ({ path: `./pkg/${basename(path)}`, external: true }));
  build.onResolve({ filter: /^\.\// }, ({ path }) =>
    COPIED_AS_TEXT.includes(basename(path)) ? { path, external: true } : undefined,
  );
  // Our own files get their packages from WORK, whether or not the tests have installed others beside them.
  build.onResolve({ filter: /^[@\w]/ }, ({ path, kind, importer }) =>
    importer.startsWith(source("static")) ? build.resolve(path, { kind, resolveDir: work }) : undefined,
  );
}

/** @param {Map<string, Uint8Array>} files */
function writeSite(files) {
  const hash = createHash("sha256");
  for (const [path, bytes] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) hash.update(path).update(bytes);
  const folder = `builds/${hash.digest("hex").slice(0, 12)}`;

  rmSync(site, { recursive: true, force: true });
  for (const [path, bytes] of files) {
    mkdirSync(dirname(join(site, folder, path)), { recursive: true });
    writeFileSync(join(site, folder, path), bytes);
  }
  for (const path of AT_THE_TOP) cpSync(source(`static/${path}`), join(site, path), { recursive: true });
  for (const name of STARTERS) cpSync(source(`../examples/${name}`), join(site, "starters", name));
  const page = readFileSync(source("static/index.html"), "utf8");
  const repository = process.env.BOTYARD_REPOSITORY ?? "";
  writeFileSync(
    join(site, "index.html"),
    page.replaceAll("{{build}}", folder).replaceAll("{{repository}}", repository),
  );
}

installPackages();
/** @type {typeof import("esbuild")} */
const esbuild = createRequire(join(work, "package.json"))("esbuild");
const { files, packages } = await buildFiles();
await writeViewers(esbuild, work, source("static"));
for (const name of readdirSync(join(work, "viewers")))
  files.set(`viewers/${name}`, readFileSync(join(work, "viewers", name)));
writeSite(files);
console.log([...packages, pyodidePackage(work, source("licences/pyodide"))].join("\n"));
