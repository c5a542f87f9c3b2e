// Finds the constants of a bot's code that a slider can tune.
import { javascriptLanguage } from "@codemirror/lang-javascript";

/**
 * @typedef {object} Constant
 * @property {string} name
 * @property {number} value
 * @property {number} keyword Where its `const` is.
 * @property {[number, number]} literal Where its number is.
 * @property {{ min: number, max: number, step: number }} range
 */

const MAX_CONSTANTS = 12;
const DECLARATION = /^(const\s+([\p{L}_$][\p{L}\p{N}_$]*)\s*=\s*)(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)\s*;?$/u;
const STATED_RANGE = /^[ \t]*\/\/.*?(-?\d*\.?\d+) *(?:to|\.\.) *(-?\d*\.?\d+)/;

/**
 * Each top-level `const NAME = number`. A comment such as `// 0 to 60` after it gives the slider's range.
 * @param {string} code
 * @returns {Constant[]}
 */
export function findConstants(code) {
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
  const constants = tree.topNode.getChildren("VariableDeclaration").flatMap(({ from, to }) => {
    const [, lead, name, number] = code.slice(from, to).match(DECLARATION) ?? [];
    if (!name || assigned.has(name) || !Number.isFinite(Number(number))) return [];
    const stated = code
      .slice(to, to + 200)
      .match(STATED_RANGE)
      ?.slice(1)
      .map(Number);
    /** @type {[number, number]} */
    const literal = [from + lead.length, from + lead.length + number.length];
    return [{ name, value: Number(number), keyword: from, literal, range: rangeOf(Number(number), stated) }];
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
