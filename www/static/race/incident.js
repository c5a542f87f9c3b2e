// The card that explains a collision.
import { find, setText } from "../dom.js";

/**
 * @param {import("../pkg/botyard_race_web.js").IncidentCard | undefined} incident
 * @param {import("../pkg/botyard_race_web.js").RaceView} view
 * @param {import("../debugger/context.js").DebuggerContext["act"]} act
 */
export function showIncident(incident, view, act) {
  find("#incident").hidden = !incident;
  if (!incident) return;
  setText(find("#incident-title"), incident.title);
  setText(find("#incident-sentence"), incident.sentence);
  setText(find("#incident-rule"), incident.rule);
  find("#incident-lead-up").onclick = () => act({ leadUp: incident.cue.tick });
  find("#incident-moment").onclick = () => act({ show: incident.cue });
  find("#incident-close").onclick = () => view.dismissIncident();
}
