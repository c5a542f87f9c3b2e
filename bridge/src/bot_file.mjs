// Starts a JavaScript bot for `botyard run`. It is appended to the page's library.js and runtime.js.
/* global answerWith, handlersInScope, loadScript, makeArena, makeRoad, runInNode */
import { readFileSync } from "node:fs";
import { parse } from "node:path";
import { compileFunction } from "node:vm";

const [filename, ...args] = process.argv.slice(1);
const code = `"use strict"; ${readFileSync(filename, "utf8").replace(/^\uFEFF?#!.*/, "")}\n;return [${handlersInScope()}];`;
process.on("uncaughtException", (error) => {
  // The frames of the runtime would each print all of its text.
  console.error(String(error?.stack ?? error).replace(/\n.*(data:text\/javascript|node:|<anonymous>\)).*/g, ""));
  process.exit(1);
});
await runInNode(
  (write) =>
    loadScript(compileFunction(code, [], { filename }), (handlers) =>
      answerWith(handlers, write, { road: makeRoad(), arena: makeArena() }, !process.env.BOTYARD_NO_LIBRARY),
    ),
  { name: parse(filename).name.slice(0, 64), args },
);
