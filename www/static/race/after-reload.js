// Gives a reloaded page its car, its camera and, without a bridge, its setup back.
import { remember, remembered } from "../tab-memory.js";

/** A reload may come again before the last one has taken the car back. */
const KEPT_IDS = 3;

/**
 * Returns the function to call whenever the venue's setup arrives.
 * @param {import("../workshop/workshop.js").RaceParts} race
 * @param {() => import("../pkg/botyard_race_web.js").RacePanels | undefined} panels
 */
export function restoreAfterReload({ view, session }, panels) {
  let isRestored = false;
  const drivesAlone = () => session.status?.role === "alone" && view.hasLiveCar();
  /** The line goes with the car, unless the person has said otherwise. */
  const chosenLine = () => (panels()?.showsLine === panels()?.hasGrip ? undefined : panels()?.showsLine);

  addEventListener("pagehide", () => {
    if (isRestored && session.status?.role !== "lesson")
      remember("race/view", { camera: panels()?.camera, drives: drivesAlone(), line: chosenLine() });
  });
  // No bridge holds this race, so it ends with the page.
  addEventListener("beforeunload", (event) => drivesAlone() && panels()?.phase === "racing" && event.preventDefault());

  return () => {
    const { status } = session;
    if (isRestored || !status || status.role === "lesson") return;
    isRestored = true;
    const [{ camera, drives, line }, earlierIds] = [remembered("race/view") ?? {}, remembered("race/ids") ?? []];
    if (camera && camera !== "free") view.setCamera(camera);
    if (line !== undefined) view.showLine(line);
    if (status.role === "alone") {
      const form = remembered("race/setup");
      if (form?.wasAlone) view.changeSetup(form, true);
      if (drives) view.setDriving(true);
    } else if (status.mayControl) {
      for (const id of earlierIds) view.resumeDriving(id);
      remember("race/ids", [status.page, ...earlierIds].slice(0, KEPT_IDS));
    }
  };
}
