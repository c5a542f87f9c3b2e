// The lesson file, which is Markdown. A demonstration is a lesson without a goal.
import { Lexer } from "marked";
import { causeOf } from "../dom.js";
import { ALL_LANGUAGES, LANGUAGE_NAMES } from "./language-names.js";
import { PROTOCOLS } from "./protocols.js";

/** @typedef {import("marked").MarkedToken} Token */
/** @typedef {import("./language-names.js").LanguageName} LanguageName */
/**
 * @typedef {{ name: string, code: string, language: LanguageName, rival?: boolean, origin?: number }} Bot
 * A rival's code is not shown. `origin` is the place, among the lesson's own, of the bot that this one began as.
 */

/**
 * As it reads in one language. Its prose is Markdown.
 * @typedef {object} Lesson
 * @property {string} title
 * @property {string} text
 * @property {import("./protocols.js").GameName} game
 * @property {LanguageName} language
 * @property {LanguageName[]} languages All that it has code in.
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
const [SETUP_FENCES, MAP_FENCES] = [["json", ""], ["map"]];
/** Version 2 adds code in Python, and the setup's `library`. */
const VERSION = 2;
/** In prose, `onState`|`on_state` is one of the two, by the order of the languages. */
const ALTERNATIVES = /(`[^`\n]+`)\|(`[^`\n]+`)/g;

/**
 * Throws what is wrong with it, as a clause about "it".
 * @param {string} markdown
 * @param {LanguageName} [wanted] It counts if the lesson has code in it.
 * @returns {Lesson}
 */
export function readLesson(markdown, wanted) {
  if (markdown.includes("\0")) throw new Error("it is not UTF-8 text, so save it as that");
  const { title, sections } = split(markdown.replace(/\r\n?/g, "\n"));
  const ofKind = (/** @type {string[]} */ ...kinds) => sections.filter(({ kind }) => kinds.includes(kind));
  const [setups, solutions] = [ofKind("setup"), ofKind("solution")];
  if (setups.length !== 1) throw new Error("it needs one section headed “## Setup”");
  if (solutions.length > 1) throw new Error("it has more than one solution");
  const setup = readSetup(setups[0]);
  const game = /** @type {Lesson["game"]} */ (String(setup.game ?? "race").toLowerCase());
  if (!Object.hasOwn(PROTOCOLS, game)) throw new Error(`its game must be race or tag, not ${setup.game}`);
  const players = ofKind("code", "starter code", "starter", "rival");
  const own = [...players.filter(({ kind }) => kind !== "rival"), ...solutions].map(languagesOf);
  const languages = ALL_LANGUAGES.filter((name) => own.every((names) => names.includes(name)));
  if (languages.length === 0) throw new Error("its code and its solution are not all in one language");
  const language = languages.find((name) => name === wanted) ?? languages[0];
  const bots = players.map((section) => {
    const rival = section.kind === "rival";
    const its = rival ? languagesOf(section)[0] : language;
    const code = block(section, LANGUAGE_NAMES[its].fences).text;
    return { name: section.name || (rival ? "Rival" : "My bot"), code, language: its, rival };
  });
  const { maxBots } = PROTOCOLS[game];
  if (bots.length > maxBots) throw new Error(`it has code for ${bots.length} bots, and this game takes ${maxBots}`);
  const told = (/** @type {Token[]} */ tokens) =>
    prose(tokens).replace(ALTERNATIVES, (both, ...each) =>
      languages.length > 1 && own.length ? each[ALL_LANGUAGES.indexOf(language)] : both,
    );
  const solution = solutions.map((section) => {
    /** @type {Token[]} */
    const codes = languages.map((name) => block(section, LANGUAGE_NAMES[name].fences));
    const text = told(section.tokens.filter((token) => !codes.includes(token)));
    return { text, code: block(section, LANGUAGE_NAMES[language].fences).text };
  })[0];
  const [text, hints] = [
    told(ofKind("text").flatMap(({ tokens }) => tokens)),
    ofKind("hint").map(({ tokens }) => told(tokens)),
  ];
  return { title, text, game, language, languages, setup, bots, hints, solution };
}

/** Those in which a section has one block of code. @param {Section} section */
function languagesOf(section) {
  const counts = ALL_LANGUAGES.map((name) => blocks(section, LANGUAGE_NAMES[name].fences).length);
  if (counts.includes(1)) return ALL_LANGUAGES.filter((_, index) => counts[index] === 1);
  const fences = ALL_LANGUAGES.map((name) => `one \`\`\`${name} block`).join(" or ");
  throw new Error(`its section “${section.heading}” needs ${fences}, and has ${Math.max(...counts)}`);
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
 * @param {string[]} fences
 */
const blocks = ({ tokens }, fences) =>
  tokens.filter((token) => token.type === "code").filter(({ lang }) => fences.includes(lang?.toLowerCase() ?? ""));

/**
 * @param {Section} section
 * @param {string[]} fences
 */
function block(section, fences) {
  const found = blocks(section, fences);
  if (found.length === 1) return found[0];
  throw new Error(`its section “${section.heading}” needs one \`\`\`${fences[0]} block, and has ${found.length}`);
}

/**
 * The simulation checks the rest when it starts the lesson.
 * @param {Section} section
 */
function readSetup(section) {
  const { text } = block(section, SETUP_FENCES);
  let written;
  try {
    written = JSON.parse(text);
  } catch (error) {
    throw new Error(`its setup is not valid JSON: ${causeOf(error)}`, { cause: error });
  }
  if (written?.constructor !== Object) throw new Error("its setup must be one JSON object, in braces");
  const own = ["version", "game", "camera", "goal", "hide", "library"];
  const spelled = (/** @type {string} */ key) => own.find((it) => it === key.toLowerCase()) ?? key;
  const setup = Object.fromEntries(Object.entries(written).map(([key, value]) => [spelled(key), value]));
  if (Number(setup.version) > VERSION)
    throw new Error(`it is of version ${setup.version}, which needs a newer Botyard`);
  if (setup.hide !== undefined && !Array.isArray(setup.hide)) throw new Error("its hide must be a list of fields");
  if (!["undefined", "boolean"].includes(typeof setup.library)) throw new Error("its library must be true or false");
  for (const map of blocks(section, MAP_FENCES)) setup.map = map.text;
  return setup;
}

/** @param {Lesson} lesson */
export function writeLesson({ title, text, game, language, setup, bots, hints, solution }) {
  const fenced = (/** @type {string} */ label, /** @type {string} */ code) => {
    const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
    return `${fence}${label}\n${code}\n${fence}`;
  };
  /** Prose that would change the file's sections is quoted. */
  const written = (/** @type {string} */ text) => {
    const { sections } = split(`# Title\n\n${text}\n\n## Hint\n\n## Setup`);
    const parts = sections.filter(({ kind }) => kind !== "text");
    const isPlain =
      String(parts.map(({ kind }) => kind)) === "hint,setup" && parts.every(({ tokens }) => !prose(tokens));
    return isPlain ? text : fenced(QUOTED, text);
  };
  const { map, ...rest } = { ...setup, version: VERSION, map: setup.map };
  const drawn = typeof map === "string" && map.includes("\n");
  const fields = Object.entries({ ...rest, game, map: drawn ? undefined : map });
  const lines = fields
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  const parts = [
    [`# ${title}`, written(text)],
    ["## Setup", fenced("json", `{\n${lines.join(",\n")}\n}`), drawn ? fenced("map", map) : ""],
    ...bots.map((bot) => [`## ${bot.rival ? "Rival" : "Code"}: ${bot.name}`, fenced(bot.language, bot.code)]),
    ...hints.map((hint) => ["## Hint", written(hint)]),
    solution ? ["## Solution", written(solution.text), fenced(language, solution.code)] : [],
  ];
  return `${parts.flat().filter(Boolean).join("\n\n")}\n`;
}

/** The setup as the simulation takes it, without what concerns only the file and the bots. @param {Lesson["setup"]} setup */
export const setupForGame = (setup) =>
  JSON.stringify({ ...setup, version: undefined, hide: undefined, library: undefined });
