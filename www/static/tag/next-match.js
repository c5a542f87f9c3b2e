// The choice of objective and house team for the next match.
import { create, find, setText } from "../dom.js";
import { agrees } from "../question.js";
import { remember, remembered } from "../tab-memory.js";

/** @typedef {{ objective: string, house: string }} Choice */

/**
 * @param {import("../pkg/botyard_tag_web.js").TagView} view
 * @param {import("../session.js").Session} session
 * @param {() => boolean} isPlaying Whether the person steers a robot, or has a branch open.
 */
export function startNextMatch(view, session, isPlaying) {
  /** @type {(label: string, names: string[]) => [HTMLElement, HTMLSelectElement]} */
  const field = (label, names) => {
    const select = create("select", {}, ...names.map((name) => new Option(name, name.toLowerCase())));
    return [create("label", {}, label, select), select];
  };
  const [objectiveLabel, objective] = field("Objective", ["Elimination", "Zones"]);
  const [houseLabel, house] = field("House team", ["Rookie", "House", "Veteran"]);
  const title = "For the demonstration, and for matches that have not begun";
  const fields = create("fieldset", { id: "next-match", className: "fields", title }, objectiveLabel, houseLabel);
  find("#key").append(fields);
  /** The venue's own. @type {Choice | undefined} */
  let chosen;
  let hasRestored = false;

  const showChosen = () => chosen && ([objective.value, house.value] = [chosen.objective, chosen.house]);
  fields.onchange = async () => {
    const text = "The demonstration starts again, and a branch that you have open closes.";
    if (isPlaying() && !(await agrees("Change the next match?", text, "Change it"))) return showChosen();
    remember("tag/choice", { objective: objective.value, house: house.value });
    view.choose(objective.value, house.value);
  };
  return {
    /** @param {Choice} [choice] Without one, the venue has refused the last. */
    hear(choice = chosen) {
      chosen = choice;
      showChosen();
      const team = chosen?.house === "house" ? "house team" : chosen?.house;
      setText(find("#seat-house"), `Or seat the ${team ?? "house team"}`);
    },
    house: () => chosen?.house,
    show() {
      const { role, mayControl } = session.status ?? {};
      fields.hidden = role === "lesson";
      fields.disabled = !mayControl || !chosen;
      // Without a bridge, a reload starts a new venue.
      if (role !== "alone" || !chosen || hasRestored) return;
      hasRestored = true;
      /** @type {Choice | undefined} */
      const earlier = remembered("tag/choice");
      if (earlier) view.choose(earlier.objective, earlier.house);
    },
  };
}
