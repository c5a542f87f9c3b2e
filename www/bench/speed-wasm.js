// The one-car workload as wasm, built as the page's is. It speaks like the native workloads.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const module = new WebAssembly.Module(readFileSync("target/page/wasm32-unknown-unknown/wasm/botyard_workloads.wasm"));
// The workload takes and returns only numbers, so it calls none of wasm-bindgen's glue.
const imports = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  (imports[from] ??= {})[name] = () => {
    throw new Error(`${name} was called`);
  };
}
// Until it is bound, an export's name ends in a hash.
const { exports } = new WebAssembly.Instance(module, imports);
const work = exports[Object.keys(exports).find((name) => name.startsWith("run_one_car"))];

for await (const seconds of createInterface({ input: process.stdin })) {
  const start = performance.now();
  let done = 0;
  while (performance.now() - start < 1000 * seconds) done += work();
  console.log((1000 * done) / (performance.now() - start));
}
