// The lesson file, which is Markdown. A demonstration is a lesson without a goal.
import { Lexer } from "marked";
import { causeOf } from "../dom.js";
import { PROTOCOLS } from "./program.js";

/** @typedef {import("marked").MarkedToken} Token */
/**
 * @typedef {{ name: string, code: string, rival?: boolean, origin?: number }} Bot
 * A rival's code is not shown. `origin` is the place, among the lesson's own, of the bot that this one began as.
 */

/**
 * Its prose is Markdown.
 * @typedef {object} Lesson
 * @property {string} title
 * @property {string} text
 * @property {import("./program.js").GameName} game
 * @property {Record<string, unknown>} setup
 * @property {Bot[]} bots In the order of the grid, or of the slots.
 * @property {string[]} hints
 * @property {{ text: string, code: string }} [solution]
 */

export const MAX_LESSON_BYTES = 1_000_000;
const MAX_PROSE_CHARS = 50_000;
const HEADING = /^(setup|code|starter code|starter|rival|hint|solution)(?:\s*\d+)?\s*(?::\s*(.*))?$/i;
/** A block in this language holds prose, which may then have any heading or fence. */
const QUOTED = "explanation";
const LANGUAGES = { code: ["js", "javascript", ""], setup: ["json", ""], map: ["map"] };

/**
 * Throws what is wrong with it, as a clause about "it".
 * @param {string} markdown
 * @returns {Lesson}
 */
export function readLesson(markdown) {
  if (markdown.includes("\0")) throw new Error("it is not UTF-8 text, so save it as that");
  const { title, sections } = split(markdown.replace(/\r\n?/g, "\n"));
  const ofKind = (/** @type {string[]} */ ...kinds) => sections.filter(({ kind }) => kinds.includes(kind));
  const [setups, solutions] = [ofKind("setup"), ofKind("solution")];
  if (setups.length !== 1) throw new Error("it needs one section headed “## Setup”");
  if (solutions.length > 1) throw new Error("it has more than one solution");
  const setup = readSetup(setups[0]);
  const game = /** @type {Lesson["game"]} */ (String(setup.game ?? "race").toLowerCase());
  if (!Object.hasOwn(PROTOCOLS, game)) throw new Error(`its game must be race or tag, not ${setup.game}`);
  const bots = ofKind("code", "starter code", "starter", "rival").map((section) => {
    const rival = section.kind === "rival";
    return { name: section.name || (rival ? "Rival" : "My bot"), code: block(section, "code").text, rival };
  });
  const { maxBots } = PROTOCOLS[game];
  if (bots.length > maxBots) throw new Error(`it has code for ${bots.length} bots, and this game takes ${maxBots}`);
  const solution = solutions.map((section) => {
    const code = block(section, "code");
    return { text: prose(section.tokens.filter((token) => token !== code)), code: code.text };
  })[0];
  const text = prose(ofKind("text").flatMap(({ tokens }) => tokens));
  return { title, text, game, setup, bots, hints: ofKind("hint").map(({ tokens }) => prose(tokens)), solution };
}

/** @typedef {{ kind: string, name: string, heading: string, tokens: Token[] }} Section */

/**
 * Under any other heading, the explanation goes on.
 * @param {string} markdown
 */
function split(markdown) {
  let title = "";
  /** @type {Section[]} */
  const sections = [{ kind: "text", name: "", heading: "", tokens: [] }];
  for (const token of /** @type {Token[]} */ (new Lexer().blockTokens(markdown))) {
    if (token.type === "heading" && token.depth === 1 && !title) {
      title = token.text;
      continue;
    }
    const [heading, kind, name = ""] = (token.type === "heading" && token.text.match(HEADING)) || [];
    if (heading) sections.push({ kind: kind.toLowerCase(), name, heading, tokens: [] });
    else if (token.type === "heading" && token.depth <= 2) sections.push({ ...sections[0], tokens: [token] });
    else sections.at(-1)?.tokens.push(token);
  }
  return { title: title || "Untitled", sections };
}

/** @param {Token[]} tokens */
function prose(tokens) {
  const text = tokens
    .map((token) => (token.type === "code" && token.lang === QUOTED ? `${token.text}\n` : token.raw))
    .join("")
    .trim();
  if (text.length > MAX_PROSE_CHARS) throw new Error(`a part of its text is over ${MAX_PROSE_CHARS} characters long`);
  return text;
}

/**
 * @param {Section} section
 * @param {keyof typeof LANGUAGES} of
 */
const blocks = ({ tokens }, of) =>
  tokens
    .filter((token) => token.type === "code")
    .filter(({ lang }) => LANGUAGES[of].includes(lang?.toLowerCase() ?? ""));

/**
 * @param {Section} section
 * @param {keyof typeof LANGUAGES} of
 */
function block(section, of) {
  const found = blocks(section, of);
  if (found.length === 1) return found[0];
  throw new Error(
    `its section “${section.heading}” needs one \`\`\`${LANGUAGES[of][0]} block, and has ${found.length}`,
  );
}

/**
 * The simulation checks the rest when it starts the lesson.
 * @param {Section} section
 */
function readSetup(section) {
  const { text } = block(section, "setup");
  let written;
  try {
    written = JSON.parse(text);
  } catch (error) {
    throw new Error(`its setup is not valid JSON: ${causeOf(error)}`, { cause: error });
  }
  if (written?.constructor !== Object) throw new Error("its setup must be one JSON object, in braces");
  const own = ["version", "game", "camera", "goal", "hide"];
  const spelled = (/** @type {string} */ key) => own.find((it) => it === key.toLowerCase()) ?? key;
  const setup = Object.fromEntries(Object.entries(written).map(([key, value]) => [spelled(key), value]));
  if (Number(setup.version) > 1) throw new Error(`it is of version ${setup.version}, which needs a newer Botyard`);
  if (setup.hide !== undefined && !Array.isArray(setup.hide)) throw new Error("its hide must be a list of fields");
  for (const map of blocks(section, "map")) setup.map = map.text;
  return setup;
}

/** @param {Lesson} lesson */
export function writeLesson({ title, text, game, setup, bots, hints, solution }) {
  const fenced = (/** @type {string} */ language, /** @type {string} */ code) => {
    const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
    return `${fence}${language}\n${code}\n${fence}`;
  };
  /** Prose that would change the file's sections is quoted. */
  const written = (/** @type {string} */ text) => {
    const { sections } = split(`# Title\n\n${text}\n\n## Hint\n\n## Setup`);
    const parts = sections.filter(({ kind }) => kind !== "text");
    const isPlain =
      String(parts.map(({ kind }) => kind)) === "hint,setup" && parts.every(({ tokens }) => !prose(tokens));
    return isPlain ? text : fenced(QUOTED, text);
  };
  const { map, ...rest } = setup;
  const drawn = typeof map === "string" && map.includes("\n");
  const fields = Object.entries({ version: 1, ...rest, game, map: drawn ? undefined : map });
  const lines = fields
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  const parts = [
    [`# ${title}`, written(text)],
    ["## Setup", fenced("json", `{\n${lines.join(",\n")}\n}`), drawn ? fenced("map", map) : ""],
    ...bots.map(({ name, code, rival }) => [`## ${rival ? "Rival" : "Code"}: ${name}`, fenced("js", code)]),
    ...hints.map((hint) => ["## Hint", written(hint)]),
    solution ? ["## Solution", written(solution.text), fenced("js", solution.code)] : [],
  ];
  return `${parts.flat().filter(Boolean).join("\n\n")}\n`;
}
