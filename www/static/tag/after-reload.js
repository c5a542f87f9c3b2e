// Gives a reloaded page its room, its robot and its view back.
import { remember, remembered } from "../tab-memory.js";

/** @typedef {import("../pkg/botyard_tag_web.js").TagPanels} TagPanels */

/**
 * Returns the function to call with each new state of the live game's panels.
 * @param {import("../pkg/botyard_tag_web.js").TagView} view
 */
export function restoreAfterReload(view) {
  /** @type {{ room: number, robot?: number, viewpoint: TagPanels["viewpoint"] } | undefined} */
  let wanted = remembered("tag/view");
  let shown = wanted;
  let [hasAskedForRoom, hasAskedForRobot, hasArrived] = [false, false, false];
  addEventListener("pagehide", () => remember("tag/view", shown));
  // What the person chooses now counts for more.
  addEventListener("click", () => (wanted = undefined), { once: true });

  return (/** @type {TagPanels} */ { live, viewpoint }, /** @type {number[]} */ rooms) => {
    if (!live) return;
    const isThere = live.number === wanted?.room;
    if (wanted && (!rooms.includes(wanted.room) || (hasArrived && !isThere))) wanted = undefined;
    hasArrived ||= isThere;
    if (!wanted) {
      shown = { room: live.number, robot: live.steered, viewpoint };
    } else if (!isThere) {
      if (!hasAskedForRoom) view.watch(wanted.room);
      hasAskedForRoom = true;
    } else if (wanted.robot === live.steered) {
      view.setViewpoint(wanted.viewpoint);
      wanted = undefined;
    } else if (wanted.robot !== undefined && !live.out.includes(wanted.robot) && !hasAskedForRobot) {
      view.take(wanted.robot);
      hasAskedForRobot = true;
    }
  };
}
