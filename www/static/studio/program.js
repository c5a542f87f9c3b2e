// Makes a whole program of a bot's code: for the sandbox, or for Node.
import { findConstants } from "./constants.js";
import { answerWith, runInNode, runInSandbox } from "./runtime.js";

/** What differs between the protocols. `types` are those of the server's messages. */
export const PROTOCOLS = {
  race: {
    server: "ws://localhost:7350/session",
    hello: { type: "hello", protocol: 0, role: "driver" },
    types: ["welcome", "state", "event", "leaderboard", "error"],
    parting: JSON.stringify({ type: "control", throttle: 0, brake: 1, steer: 0 }),
    maxBots: 8,
  },
  tag: {
    server: "ws://localhost:3001/",
    hello: { type: "register" },
    types: ["welcome", "round_start", "buy_phase", "tick", "round_end", "match_end", "error"],
    parting: undefined,
    maxBots: 2,
  },
};

/** @typedef {keyof typeof PROTOCOLS} GameName */

/**
 * An object with each handler that the code defines: `onBuyPhase` for `buy_phase`.
 * @param {GameName} game
 */
function handlers(game) {
  const entry = (/** @type {string} */ type) => {
    const name = `on_${type}`.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    return `  ${type}: typeof ${name} === "function" && ${name},\n`;
  };
  return `{\n${PROTOCOLS[game].types.map(entry).join("")}}`;
}

/**
 * The code starts on the first line, so an error's line is the editor's.
 * @param {GameName} game
 * @param {string} code
 */
export function sandboxProgram(game, code) {
  const constants = findConstants(code);
  const tunable = constants.reduce(
    (text, { keyword }) => `${text.slice(0, keyword)}let  ${text.slice(keyword + 5)}`,
    code,
  );
  const setters = constants.map(({ name }) => `${name}(...given) { ${name} = given[0]; }`).join(", ");
  const bot = `"use strict"; function loadBot() { ${tunable}\n;return [${handlers(game)}, { ${setters} }]; }`;
  return `${bot}\n(${runInSandbox})(${answerWith}, loadBot);`;
}

/**
 * @param {GameName} game
 * @param {{ name: string, code: string }} bot
 */
export function nodeProgram(game, { name, code }) {
  const { server, hello } = PROTOCOLS[game];
  return `// A Botyard bot. Start botyard, and then: node FILE [--server URL] [--name NAME]
// Node 22 runs it as it is; Node 20 needs: npm install ws
// There is no sandbox here, so read code that is not your own before you run it.

function loadBot() {
// ---- The code from the page ----
${code}
// ---- What connects it ----
;return [${handlers(game)}];
}

${answerWith}

${runInNode}

await runInNode(answerWith, ${JSON.stringify({ server, name, hello })}, loadBot);
`;
}
