// Finds the constants of a bot's code that a slider can tune.
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { pythonLanguage } from "@codemirror/lang-python";

/**
 * @typedef {object} Constant
 * @property {string} name
 * @property {number} value
 * @property {number} from Where its statement starts.
 * @property {[number, number]} literal Where its number is.
 * @property {{ min: number, max: number, step: number }} range
 */

const MAX_CONSTANTS = 12;
const NUMBER = String.raw`(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)\s*;?$`;
const SCRIPT_CONSTANT = new RegExp(String.raw`^(const\s+([\p{L}_$][\p{L}\p{N}_$]*)\s*=\s*)${NUMBER}`, "u");
const PYTHON_CONSTANT = new RegExp(String.raw`^((\p{Lu}[\p{Lu}\p{N}_]*)(?:\s*:\s*\w+)?\s*=\s*)${NUMBER}`, "u");
const STATED_RANGE = /^[ \t]*(?:\/\/|#).*?(-?\d*\.?\d+) *(?:to|\.\.) *(-?\d*\.?\d+)/;

/**
 * Each top-level `NAME = number` whose name is in capitals, which is how Python marks a constant.
 * @param {string} code
 */
export function findPythonConstants(code) {
  const statements = pythonLanguage.parser.parse(code).topNode.getChildren("AssignStatement");
  const found = constantsAmong(statements, code, PYTHON_CONSTANT, new Set());
  return found.filter((constant) => found.findLast(({ name }) => name === constant.name) === constant);
}

/**
 * Each top-level `const NAME = number`.
 * @param {string} code
 */
export function findScriptConstants(code) {
  const tree = javascriptLanguage.parser.parse(code);
  // Assigning to a constant must fail here as it does in Node, so such a one is left alone.
  const assigned = new Set();
  tree.iterate({
    enter({ name, from, to, node }) {
      const isOperator = (/** @type {typeof node | null} */ it) =>
        /^(\+\+|--)$/.test(code.slice(it?.from ?? 0, it?.to ?? 0));
      if (name !== "VariableName") return;
      const isTarget = node.parent?.name === "AssignmentExpression" && !node.prevSibling;
      if (isTarget || isOperator(node.prevSibling) || isOperator(node.nextSibling)) assigned.add(code.slice(from, to));
    },
  });
  return constantsAmong(tree.topNode.getChildren("VariableDeclaration"), code, SCRIPT_CONSTANT, assigned);
}

/**
 * A comment such as `0 to 60` after a constant gives its slider's range.
 * @param {{ from: number, to: number }[]} statements
 * @param {string} code
 * @param {RegExp} pattern
 * @param {Set<string>} assigned Names to leave out.
 * @returns {Constant[]}
 */
function constantsAmong(statements, code, pattern, assigned) {
  const constants = statements.flatMap(({ from, to }) => {
    const [, lead, name, number] = code.slice(from, to).match(pattern) ?? [];
    if (!name || assigned.has(name) || !Number.isFinite(Number(number))) return [];
    const stated = code
      .slice(to, to + 200)
      .match(STATED_RANGE)
      ?.slice(1)
      .map(Number);
    /** @type {[number, number]} */
    const literal = [from + lead.length, from + lead.length + number.length];
    return [{ name, value: Number(number), from, literal, range: rangeOf(Number(number), stated) }];
  });
  return constants.slice(0, MAX_CONSTANTS);
}

/**
 * @param {number} value
 * @param {number[]} [stated]
 */
function rangeOf(value, stated) {
  const ends = stated && stated[0] !== stated[1] ? stated : value === 0 ? [-1, 1] : [0, 2 * value];
  const [min, max] = [Math.min(...ends, value), Math.max(...ends, value)];
  const fine = Number(`1e${Math.floor(Math.log10((max - min) / 25))}`);
  // A whole number may be a count.
  return { min, max, step: !stated && Number.isInteger(value) && Math.abs(value) > 1 ? Math.max(1, fine) : fine };
}
