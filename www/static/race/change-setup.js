// Changes the venue's setup, once the person has agreed to what that costs.
import { agrees } from "../question.js";
import { remember } from "../tab-memory.js";

/**
 * Resolves with whether it was applied, or throws what is wrong with the form.
 * @param {import("../workshop/workshop.js").RaceParts} race
 * @param {import("../pkg/botyard_race_web.js").SetupForm} form
 * @param {"apply" | "switch"} action
 */
export async function changeSetup({ view, session }, form, action) {
  const warning = view.changeSetup(form, false);
  if (warning) {
    const title = action === "switch" ? "Change the track?" : "Change the setup?";
    if (!(await agrees(title, warning.text, `${warning.verb} and ${action}`))) return false;
    view.changeSetup(form, true);
  }
  const role = session.status?.role;
  if (role !== "lesson") remember("race/setup", { ...form, wasAlone: role === "alone" });
  return true;
}
