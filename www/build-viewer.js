// Makes the replay viewer for notebooks and shows: for each game, the page as one file that needs no server.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

/**
 * Writes WORK/viewers/GAME.html.
 * @param {typeof import("esbuild")} esbuild
 * @param {string} work
 * @param {string} source The folder of the page's files.
 */
export async function writeViewers(esbuild, work, source) {
  /** @type {(contents: string, loader: "js" | "css") => Promise<string>} */
  const bundle = async (contents, loader) => {
    const { outputFiles } = await esbuild.build({
      stdin: { contents, loader, resolveDir: source },
      write: false,
      bundle: true,
      minify: true,
      format: "esm",
      tsconfigRaw: {},
      loader: { ".wasm": "binary" },
      target: "es2023",
      plugins: [
        {
          name: "botyard",
          setup: (build) =>
            build.onResolve({ filter: /\/pkg\// }, ({ path }) => ({ path: join(work, "pkg", basename(path)) })),
        },
      ],
    });
    return outputFiles[0].text;
  };
  const page = readFileSync(join(source, "index.html"), "utf8")
    .replace(/ *<(link|script)\b.*\n/g, "")
    .replaceAll("icon.svg", `data:image/svg+xml;base64,${readFileSync(join(source, "icon.svg"), "base64")}`);
  const styles = await bundle('@import "./styles/index.css"; @import "./styles/viewer.css";', "css");
  mkdirSync(join(work, "viewers"), { recursive: true });
  for (const game of ["race", "tag"]) {
    const script = await bundle(
      `import * as bindings from "./pkg/botyard_${game}_web.js";
      import wasm from "./pkg/botyard_${game}_web_bg.wasm";
      import { start } from "./${game}/${game}.js";
      import { showReplays } from "./viewer.js";
      showReplays("${game}", bindings, wasm, start);`,
      "js",
    );
    const head = `<style>${styles}</style><script type="module">${script}</script></head>`;
    writeFileSync(
      join(work, `viewers/${game}.html`),
      page.replace("</head>", () => head),
    );
  }
}
