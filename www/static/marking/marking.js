// Marks hand-ins, or plays a tournament among them, with the referee that the command line has.
import { buildUrl } from "../build-url.js";
import { causeOf, create, find } from "../dom.js";
import loadReferee, { describeAssignment, Inputs, isClutter, Job, maxHandinBytes } from "../pkg/botyard_referee_web.js";
import { agrees } from "../question.js";
import { dialog } from "./dialog.js";
import { lessonNames } from "./form.js";
import { keepGiven, keptGiven, removeStudentsWork } from "./kept.js";
import { asText, siteLesson, supplyNamedFiles } from "./named-files.js";
import { plan, PLAN_FILE, planEvents, planStem, replacePlan, showPlan } from "./plan-editor.js";
import { readPlan } from "./plan-text.js";
import { Progress } from "./progress.js";
import { showResults } from "./results.js";

const HANDIN_FILE = /\.(zip|7z|rar|t?gz|tar|py|ipynb|[cm]?js|botyard-work)(\.txt)?$|\.botyard-work\.json$/i;
const MAX_PLAN_BYTES = 1_000_000;
const TYPING_PAUSE_MS = 300;

await loadReferee({ module_or_path: await (await fetch(buildUrl("pkg/botyard_referee_web_bg.wasm"))).arrayBuffer() });
lessonNames.push(...Array.from((await siteLesson("index"))?.matchAll(/([\w-]+)\.md/g) ?? [], ([, name]) => name));

const chooser = find("input[type=file]", HTMLInputElement, dialog);
let inputs = new Inputs();
/** The hand-ins that are there. @type {{ name: string, students: number } | undefined} */
let given;
const named = (await keptGiven("named")) ?? new Map();
/** While games are played. @type {AbortController | undefined} */
let running;
let typingTimer = 0;
/** Each step waits for the one before, since all of them use the same inputs. @type {Promise<unknown>} */
let steps = Promise.resolve();

/** A failure is shown, and holds up no later step. @param {() => unknown} step */
function inTurn(step) {
  return (steps = steps
    .then(() => ((find("#marking-fault").textContent = ""), step()))
    .catch((error) => (find("#marking-fault").textContent = `${causeOf(error).replace(/^line/, "Line")}.`)));
}

/** @param {Progress} [progress] */
function showProgress(progress) {
  const { played = 0, total = 1, forfeits = 0 } = progress ?? {};
  const games = `${played} of ${total} games are played.`;
  find("#marking-status").textContent = progress ? `${progress.job.size()}. ${played || running ? games : ""}` : "";
  Object.assign(find("#marking-progress"), { value: played, max: total, hidden: !running });
  find("#marking-given", HTMLFieldSetElement).disabled = Boolean(running);
  find("#marking-stop").hidden = !running;
  find("#marking-retry").hidden = Boolean(running) || !forfeits;
  Object.assign(find("#marking-start"), { hidden: Boolean(running) || played === total, disabled: !progress });
  find("#marking-handins").textContent = given
    ? `${given.name}: ${given.students} student${given.students === 1 ? "" : "s"}`
    : "None yet.";
  find("#marking-remove").hidden = !given;
  find("#marking-named").textContent = named.size ? `Files that it can name: ${[...named.keys()].join(", ")}` : "";
}

/** So that a wrong file is seen before it is marked. @param {[string, string][]} students */
function showStudents(students) {
  const rows = students.flatMap(([name, bot]) => [create("dt", {}, create("bdi", {}, name)), create("dd", {}, bot)]);
  find("#marking-students").replaceChildren(...rows);
  find("#marking-invitation").hidden = rows.length > 0;
}

/** Checks the plan, and finds what is stored for it. Without hand-ins, an assignment has no games yet. */
async function prepare(replaysForfeits = false) {
  showProgress();
  showResults(undefined);
  showStudents([]);
  const { text } = plan;
  const { isTournament } = readPlan(text);
  find("#marking-kind").textContent = isTournament ? "Tournament" : "Assignment";
  find("#marking-start").textContent = isTournament ? "Play" : "Mark";
  await supplyNamedFiles(inputs, text, named);
  const hints = dialog.querySelectorAll(".task .hint");
  hints.forEach((hint) => (hint.textContent = ""));
  if (!isTournament) {
    const [size, ...tasks] = describeAssignment(text, inputs);
    hints.forEach((hint, index) => (hint.textContent = tasks[index] ?? ""));
    if (!given) return void (find("#marking-status").textContent = `${size}.`);
  }
  const progress = new Progress(new Job(isTournament, text, planStem(), inputs), replaysForfeits);
  showStudents(progress.job.students());
  await progress.catchUp();
  return { progress, isTournament };
}

/** Shows the results if all the games have one. */
async function refresh() {
  const { progress, isTournament = false } = (await prepare()) ?? {};
  if (!progress) return;
  showProgress(progress);
  if (progress.played === progress.total) showResults(await progress.results(isTournament), planStem());
  progress.job.free();
}

/** @param {boolean} replaysForfeits */
async function play(replaysForfeits) {
  if (running) return;
  const stopping = (running = new AbortController());
  await inTurn(async () => {
    try {
      const { progress } = (await prepare(replaysForfeits)) ?? {};
      showProgress(progress);
      await progress?.playAll(stopping, () => showProgress(progress)).finally(() => progress.job.free());
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
    } finally {
      running = undefined;
      await refresh();
    }
  });
}

/** @param {import("./kept.js").Given["handins"]} handins */
function useHandins({ name, files }) {
  given = { name, students: inputs.setHandins(name, files) };
}

/** @param {File} file */
const bytesOf = (file) =>
  file.arrayBuffer().then(
    (buffer) => new Uint8Array(buffer),
    () => Promise.reject(new Error(`${file.name} cannot be read. If it is a folder, use Choose a folder`)),
  );

/** @param {File[]} files Loose ones, or those of one folder. */
async function takeHandins(files) {
  const inFolder = (/** @type {File} */ file) => file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
  const wanted = files.filter((file) => !inFolder(file).split("/").some(isClutter));
  const name = files[0].webkitRelativePath.split("/")[0] || (files.length > 1 ? "Dropped files" : files[0].name);
  if (wanted.reduce((sum, { size }) => sum + size, 0) > maxHandinBytes())
    throw new Error(`${name} is larger than ${maxHandinBytes() / 1e6} MB`);
  const mayReplace =
    !given ||
    given.name === name ||
    (await agrees(
      "Replace the hand-ins?",
      `${name} would take the place of ${given.name}. To add a file to a bot, drop them together.`,
      "Replace",
    ));
  if (!mayReplace) return;
  const handins = { name, files: new Map() };
  for (const file of wanted) handins.files.set(inFolder(file), await bytesOf(file));
  useHandins(handins);
  await keepGiven("handins", handins);
}

/** Each file's ending says what it is. @param {File[]} files */
async function takeFiles(files) {
  const handins = files.filter(({ name }) => HANDIN_FILE.test(name));
  for (const file of files.filter((file) => !handins.includes(file))) {
    const isPlan = PLAN_FILE.test(file.name);
    if (file.size > (isPlan ? MAX_PLAN_BYTES : maxHandinBytes())) throw new Error(`${file.name} is too large`);
    if (isPlan) await replacePlan(file.name, asText(await bytesOf(file)));
    else await keepGiven("named", named.set(file.name.toLowerCase(), await bytesOf(file)));
  }
  if (handins.length) await takeHandins(handins);
}

/** What is refused changes nothing, and the refusal stays in view. @param {() => Promise<void>} take */
function taking(take) {
  if (running) return void (find("#marking-fault").textContent = "Stop the games first, or let them end.");
  return inTurn(async () => {
    await take().catch(async (refusal) => (await refresh().catch(() => {}), Promise.reject(refusal)));
    await refresh();
  }).finally(() => clearTimeout(typingTimer));
}

/** @type {(take: (files: File[]) => Promise<void>, isFolder?: boolean) => void} */
function choose(take, isFolder = false) {
  Object.assign(chooser, { value: "", multiple: true, webkitdirectory: isFolder });
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    if (files.length) taking(() => take(files));
  };
  chooser.click();
}

find("#marking-choose-handins").onclick = () => choose(takeHandins);
find("#marking-choose-folder").onclick = () => choose(takeHandins, true);
find("#marking-open").onclick = () => choose(takeFiles);
find("#marking-remove").onclick = async () => {
  const text = "The hand-ins, and the results of every game that was played here, are removed from this browser.";
  if (await agrees("Remove the students' work?", text, "Remove"))
    taking(async () => void (await removeStudentsWork(), ([inputs, given] = [new Inputs(), undefined])));
};
find("#marking-start").onclick = () => play(false);
find("#marking-retry").onclick = () => play(true);
find("#marking-stop").onclick = () => running?.abort();
planEvents.addEventListener("change", () => {
  clearTimeout(typingTimer);
  typingTimer = window.setTimeout(() => inTurn(refresh), TYPING_PAUSE_MS);
});
planEvents.addEventListener("failure", (event) =>
  inTurn(() => Promise.reject(/** @type {CustomEvent} */ (event).detail)),
);

showPlan();
clearTimeout(typingTimer);
showProgress();
inTurn(async () => {
  const handins = await keptGiven("handins");
  if (handins) useHandins(handins);
  await refresh();
});

export const isShown = () => dialog.open;

/** Games that are being played go on. */
export const hide = () => dialog.close();

/**
 * @param {File[]} files
 * @param {() => unknown} onClose
 */
export async function show(files, onClose) {
  dialog.onclose = () => dialog.open || onClose();
  if (!dialog.open) dialog.showModal();
  if (files.length) await taking(() => takeFiles(files));
}
