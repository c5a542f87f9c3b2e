// Reads and changes single keys in the text of an assignment or a tournament. The rest stays as it was typed.
import { tomlAsJson } from "../pkg/botyard_referee_web.js";

/** @typedef {Record<string, any>} Table Its keys are plain. */

const TASK_START = /^(?=[ \t]*\[\[\s*tasks?\s*\]\])/im;
const ANY_TABLE = /^(?=[ \t]*\[)/m;
/** A line's key, its value, and its note. */
const LINE = /^[ \t]*([\w-]+)[ \t]*=[ \t]*((?:"(?:\\.|[^"\n])*"|'[^'\n]*'|\[[^\]]*\]|[^#\r\n])*?)([ \t]*(?:#.*)?)$/gm;

/** As the referee compares keys. @param {string} key */
export const plain = (key) => key.toLowerCase().replace(/[-_ ]|s+$/g, "");

/** @type {(table: object) => Table} */
const withPlainKeys = (table) => Object.fromEntries(Object.entries(table ?? {}).map(([key, it]) => [plain(key), it]));

/** Throws if it is not TOML. @param {string} text */
export function readPlan(text) {
  const top = withPlainKeys(JSON.parse(tomlAsJson(text)));
  const tasks = Array.isArray(top.task) ? top.task.map(withPlainKeys) : [];
  return { top, tasks, isTournament: !top.task && Boolean(top.handin ?? top.entrant) };
}

/** @type {(value: unknown) => string} */
const written = (value) => (Array.isArray(value) ? `[${value.map(written).join(", ")}]` : JSON.stringify(value));

/**
 * @param {string} text
 * @param {number} part 0 is the top of the file, and 1 its first task.
 * @param {(old: string) => string} change
 */
export function changePart(text, part, change) {
  // The line's end keeps the top a part of its own, even where it is empty.
  const parts = `\n${text}`.split(TASK_START);
  return parts.with(part, change(parts[part])).join("").replace(/^\n/, "");
}

/**
 * @param {string} text
 * @param {number} part
 * @param {string} key
 * @param {unknown} value With none, the key is removed.
 */
export const setKey = (text, part, key, value) =>
  changePart(text, part, (old) => {
    const [own, ...tables] = old.split(ANY_TABLE);
    const line = [...own.matchAll(LINE)].find(([, given]) => plain(given) === plain(key));
    const fresh = value === undefined ? "" : `${key} = ${written(value)}`;
    const changed = line
      ? own.slice(0, line.index) + fresh + line[3] + own.slice(line.index + line[0].length + (fresh + line[3] ? 0 : 1))
      : own.replace(/\s*$/, (end) => (fresh ? `\n${fresh}${end || "\n"}` : end));
    return [changed, ...tables].join("");
  });
