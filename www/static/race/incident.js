// The card that explains a collision.
import { find, setText } from "../dom.js";

/**
 * @param {import("../pkg/botyard_race_web.js").IncidentCard | undefined} incident
 * @param {import("../pkg/botyard_race_web.js").RaceView} view
 * @param {import("../debugger/debugger.js").Desk["order"]} order
 */
export function showIncident(incident, view, order) {
  find("#incident").hidden = !incident;
  if (!incident) return;
  setText(find("#incident-title"), incident.title);
  setText(find("#incident-sentence"), incident.sentence);
  setText(find("#incident-rule"), incident.rule);
  find("#incident-lead-up").onclick = () => order({ leadUp: incident.cue.tick });
  find("#incident-moment").onclick = () => order({ show: incident.cue });
  find("#incident-close").onclick = () => view.dismissIncident();
}
