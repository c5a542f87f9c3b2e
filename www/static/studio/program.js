// Makes a whole program of a JavaScript bot's code: for the sandbox, or for Node.
import { findScriptConstants } from "./constants.js";
import { makeArena, makeRoad } from "./library.js";
import { answerWith, handlersInScope, loadScript, runInNode, runInSandbox } from "./runtime.js";

/**
 * The code starts on the first line, so an error's line is the editor's.
 * @param {string} code
 * @param {boolean} hasLibrary
 */
export function sandboxProgram(code, hasLibrary) {
  const constants = findScriptConstants(code);
  const tunable = constants.reduce((text, { from }) => `${text.slice(0, from)}let  ${text.slice(from + 5)}`, code);
  const setters = constants.map(({ name }) => `${name}(...given) { ${name} = given[0]; }`).join(", ");
  const bot = `"use strict"; function loadBot() { ${tunable}\n;return [${handlersInScope()}, { ${setters} }]; }`;
  const library = `{ road: (${makeRoad})(), arena: (${makeArena})() }`;
  const answerer = `(handlers) => (${answerWith})(handlers, write, ${library}, ${hasLibrary})`;
  return `${bot}\n(${runInSandbox})((write) => (${loadScript})(loadBot, ${answerer}));`;
}

/**
 * @param {import("./protocols.js").GameName} game
 * @param {{ name: string, code: string }} bot
 */
export function nodeProgram(game, { name, code }) {
  return `// A Botyard bot. Start botyard, and then: node FILE [--server URL] [--name NAME]
// Node 22 runs it as it is; Node 20 needs: npm install ws
// There is no sandbox here, so read code that is not your own before you run it.

function loadBot() {
// ---- The code from the page ----
${code}
// ---- What connects it ----
;return [${handlersInScope()}];
}

${[makeRoad, makeArena, answerWith, loadScript, runInNode].join("\n\n")}

await runInNode(
  (write) => loadScript(loadBot, (handlers) => answerWith(handlers, write, { road: makeRoad(), arena: makeArena() })),
  ${JSON.stringify({ name, game })},
);
`;
}
