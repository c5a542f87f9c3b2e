// The form that shows an assignment or a tournament. It keeps nothing: each change goes straight into the text.
import { create } from "../dom.js";
import { builtInPlaces } from "../pkg/botyard_referee_web.js";
import { changePart, plain, readPlan, setKey } from "./plan-text.js";

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {string} [usual] What an empty field means.
 * @property {Record<string, string>} [choices] Each value, with its text.
 * @property {() => string[]} [suggestions]
 * @property {boolean} [isWide]
 * @property {boolean} [isList]
 */

const NEW_TASKS = {
  race: 'track = "harbour"\nlaps = 1\npoints = 10\nfull_at = "1.2x"\nzero_at = "3x"',
  tag: 'map = "urban"\nrounds = 3\npoints = 10',
};
const NEW_LESSONS = { race: 'lesson = "pd"\npoints = 5', tag: 'lesson = "aiming"\npoints = 5' };
export const NEW_ASSIGNMENT = `title = "Week 1"\ngame = "race"\n\n[[task]]\n${NEW_TASKS.race}\n`;
export const NEW_TOURNAMENT =
  'title = "Week 1"\ngame = "race"\nhandins = "handins.zip"\ntracks = ["harbour"]\nlaps = 2\n';

/** The names of the site's lessons, for suggestions. @type {string[]} */
export const lessonNames = [];

const tracks = () => [...builtInPlaces("race"), "random:4711"];
const maps = () => builtInPlaces("tag");
const CAR = { key: "car", label: "Car", choices: { kinematic: "Kinematic", grip: "Grip" }, isWide: true };
const OBJECTIVE = {
  key: "objective",
  label: "Objective",
  choices: { elimination: "Elimination", zones: "Zones" },
  isWide: true,
};
const POINTS = { key: "points", label: "Points" };

/** @type {Field[]} */
const TOP = [
  { key: "title", label: "Title", isWide: true },
  { key: "game", label: "Game", choices: { race: "Racing", tag: "Laser tag" }, isWide: true },
  { key: "file", label: "Among several bots, take", usual: "A name, such as bot.py", isWide: true },
];
/** @type {Record<string, Field[]>} */
const TASK = {
  lesson: [{ key: "lesson", label: "Lesson", suggestions: () => lessonNames, isWide: true }, POINTS],
  race: [
    { key: "track", label: "Track", suggestions: tracks, usual: "sweeper", isWide: true },
    CAR,
    { key: "laps", label: "Laps", usual: "1" },
    POINTS,
    { key: "full_at", label: "Full points at", usual: "60 or 1.2x" },
    { key: "zero_at", label: "No points at", usual: "150 or 3x" },
  ],
  tag: [
    { key: "map", label: "Map", suggestions: maps, usual: "urban", isWide: true },
    OBJECTIVE,
    { key: "house", label: "Against", choices: { house: "House", rookie: "Rookie", veteran: "Veteran" }, isWide: true },
    { key: "rounds", label: "Rounds", usual: "10" },
    POINTS,
  ],
};
/** @type {Record<string, Field[]>} */
const TOURNAMENT = {
  race: [
    { key: "tracks", label: "Tracks", suggestions: tracks, usual: "sweeper", isWide: true, isList: true },
    CAR,
    { key: "laps", label: "Laps", usual: "3" },
    { key: "mode", label: "Mode", choices: { race: "Race", sprint: "Sprint" } },
    { key: "heats", label: "Heats each", usual: "Up to 8" },
  ],
  tag: [
    { key: "maps", label: "Maps", suggestions: maps, usual: "urban", isWide: true, isList: true },
    OBJECTIVE,
    { key: "rounds", label: "Rounds", usual: "10" },
    { key: "pairing", label: "Pairing", choices: { "round robin": "Round robin", swiss: "Swiss" }, isWide: true },
  ],
};

/** @type {(field: Field, typed: string) => unknown} */
function valueOf({ key, isList }, typed) {
  if (!typed.trim()) return key === "lesson" ? "" : undefined;
  if (isList) return typed.split(",").flatMap((it) => it.trim() || []);
  return key !== "title" && /^\s*\d{1,9}(\.\d+)?\s*$/.test(typed) ? Number(typed) : typed;
}

/**
 * @param {Field} field
 * @param {unknown} value
 * @param {(value: unknown) => void} onChange
 */
function input(field, value, onChange) {
  const { label, choices, suggestions, usual = "", isWide } = field;
  const isTable = value instanceof Object && !Array.isArray(value);
  const shown = isTable ? "See the text" : [value ?? []].flat().join(", ");
  const options = Object.entries(choices ?? {}).map(
    ([it, text]) => new Option(text, it, false, plain(it) === plain(shown)),
  );
  const control =
    choices && !isTable ? create("select", {}, ...options) : create("input", { value: shown, placeholder: usual });
  control.disabled = isTable;
  control.oninput = () => onChange(valueOf(field, control.value));
  const list = create(
    "datalist",
    { id: `suggestions-${++lists}` },
    ...(suggestions?.() ?? []).map((it) => new Option(it)),
  );
  if (suggestions) control.setAttribute("list", list.id);
  return create("div", { className: isWide ? "double" : "" }, create("label", {}, label, control), list);
}
let lists = 0;

/**
 * Throws if the text is not TOML.
 * @param {string} text
 * @param {(change: (text: string) => string, reshapes?: boolean) => void} edit `reshapes` asks for a new form.
 * @param {(change: (text: string) => string) => void} discard For a change that the person must agree to.
 */
export function buildForm(text, edit, discard) {
  const { top, tasks, isTournament } = readPlan(text);
  const game = plain(String(top.game)) === "tag" ? "tag" : "race";
  /** The keys of one game mean nothing in the other. @param {unknown} chosen */
  const changeGame = (chosen) => {
    const start = `title = ${JSON.stringify(top.title ?? "Week 1")}\ngame = "${chosen}"\n`;
    const task = NEW_TASKS[chosen === "tag" ? "tag" : "race"];
    discard(
      () =>
        start + (isTournament ? `handins = ${JSON.stringify(top.handin ?? "handins.zip")}\n` : `\n[[task]]\n${task}\n`),
    );
  };
  /** @type {(list: Field[], table: import("./plan-text.js").Table, part: number) => HTMLElement} */
  const fields = (list, table, part) => {
    const set = (/** @type {Field} */ { key }, /** @type {unknown} */ value) =>
      key === "game" ? changeGame(value) : edit((text) => setKey(text, part, key, value));
    return create(
      "div",
      { className: "fields" },
      ...list.map((it) => input(it, table[plain(it.key)], (value) => set(it, value))),
    );
  };
  /** @type {(label: string, change: (text: string) => string) => HTMLElement} */
  const button = (label, change) => Object.assign(create("button", {}, label), { onclick: () => edit(change, true) });
  const add = (/** @type {string} */ task) => (/** @type {string} */ text) =>
    `${text.trimEnd()}\n\n[[task]]\n${task}\n`;
  if (isTournament) return [fields([...TOP, ...TOURNAMENT[game]], top, 0)];
  const taskForms = tasks.map((task, index) => {
    const remove = button("Remove", (text) => changePart(text, index + 1, () => ""));
    const title = create("div", { className: "title" }, create("h4", {}, `Task ${index + 1}`), remove);
    const form = fields(TASK["lesson" in task ? "lesson" : game], task, index + 1);
    return create(
      "section",
      { className: "task", ariaLabel: `Task ${index + 1}` },
      title,
      form,
      create("p", { className: "hint" }),
    );
  });
  const adders = [
    button(game === "race" ? "Add timed laps" : "Add a match", add(NEW_TASKS[game])),
    button("Add a lesson", add(NEW_LESSONS[game])),
  ];
  return [fields(TOP, top, 0), ...taskForms, create("div", { className: "row" }, ...adders)];
}
