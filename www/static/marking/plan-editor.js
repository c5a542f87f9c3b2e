// The assignment or the tournament that is open: its form, its text, and the buttons that replace or save it.
import { buttons, find, press } from "../dom.js";
import { download } from "../download.js";
import { agrees } from "../question.js";
import "./dialog.js";
import { buildForm, NEW_ASSIGNMENT, NEW_TOURNAMENT } from "./form.js";
import { keepGiven, keptGiven } from "./kept.js";

export const PLAN_FILE = /\.toml(\.txt)?$/i;

const textArea = find("#marking-text", HTMLTextAreaElement);
/** Tabs follow each other's typing, or the last to store would wipe out the others' work. */
const otherTabs = new BroadcastChannel("marking");
let view = "form";

export let plan = (await keptGiven("plan")) ?? { name: "week1.toml", text: NEW_ASSIGNMENT, isSaved: true };
/** Fires "change" when the plan or its form is new, and "failure" with what kept it from being stored. */
export const planEvents = new EventTarget();

export const planStem = () => plan.name.replace(PLAN_FILE, "");

export function showPlan() {
  let shown = view;
  const discard = (/** @type {(text: string) => string} */ change) => replacePlan(plan.name, change(plan.text));
  try {
    if (view === "form") find("#marking-form").replaceChildren(...buildForm(plan.text, edit, discard));
  } catch {
    // Only the text can show what is not TOML.
    shown = "text";
  }
  press(buttons("#marking-views button"), shown);
  [find("#marking-form").hidden, textArea.hidden, textArea.value] = [shown !== "form", shown !== "text", plan.text];
  find("#marking-plan-name").textContent = plan.name;
  planEvents.dispatchEvent(new Event("change"));
}

/** @param {typeof plan} next */
function keep(next) {
  keepGiven("plan", (plan = next)).catch((detail) => planEvents.dispatchEvent(new CustomEvent("failure", { detail })));
  otherTabs.postMessage(plan);
}

/** @type {(change: (text: string) => string, reshapes?: boolean) => void} */
function edit(change, reshapes) {
  keep({ ...plan, text: change(plan.text), isSaved: false });
  if (reshapes) showPlan();
  else planEvents.dispatchEvent(new Event("change"));
}

/** @type {(name: string, text: string) => Promise<void>} */
export async function replacePlan(name, text) {
  const question = `Your changes to ${plan.name} have not been downloaded.`;
  const mayReplace = plan.isSaved || plan.text === text || (await agrees("Replace it?", question, "Replace"));
  if (mayReplace) keep({ name, text, isSaved: true });
  showPlan();
}

otherTabs.onmessage = ({ data }) => ((plan = data), showPlan());
textArea.oninput = () => edit(() => textArea.value);
find("#marking-new-assignment").onclick = () => replacePlan("week1.toml", NEW_ASSIGNMENT);
find("#marking-new-tournament").onclick = () => replacePlan("cup.toml", NEW_TOURNAMENT);
find("#marking-save").onclick = () => {
  download(`${planStem()}.toml`, plan.text);
  keep({ ...plan, isSaved: true });
};
for (const button of buttons("#marking-views button")) button.onclick = () => ((view = button.value), showPlan());
