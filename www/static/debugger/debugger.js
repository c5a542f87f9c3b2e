// Joins one game's deck to its time bar, its feed and its tabs.
import { create, find, setText } from "../dom.js";
import { Feed } from "../feed.js";
import { drawingsTab } from "./drawings.js";
import { Replays } from "./replays.js";
import { addTabs } from "./tabs.js";
import { openTakeOver } from "./take-over.js";
import { addTimeBar } from "./time-bar.js";
import { watchTimeKeys } from "./time-keys.js";
import { wireTab } from "./wire.js";

/**
 * What the debugger's parts share.
 * @typedef {object} Desk
 * @property {string} game
 * @property {{ contest: string, player: string, drive: string }} words
 * @property {import("../pkg/botyard_race_web.js").Debugger} deck
 * @property {import("../session.js").Session} session
 * @property {(order: import("../pkg/botyard_race_web.js").Order) => boolean} order Says why, if it is refused.
 */

/**
 * @param {Omit<Desk, "order">} parts
 * @param {import("./tabs.js").Tab[]} ownTabs
 */
export function startDebugger(parts, ownTabs) {
  const { game, deck, session } = parts;
  /** @type {Desk} */
  const desk = {
    ...parts,
    order(order) {
      const refusal = deck.order(order);
      if (refusal) session.notify(refusal);
      show();
      return !refusal;
    },
  };
  const [root, list] = [find(`#${game}`), find(`#${game} .feed`)];
  const events = { name: "Events", panel: create("div", { className: "events" }), show() {} };
  const showTabs = addTabs(find(`#${game} aside`), [events, wireTab(desk), drawingsTab(desk), ...ownTabs]);
  events.panel.append(list);
  const feed = new Feed(list, (cue) => desk.order({ show: cue }));
  const replays = new Replays(desk);
  const showBar = addTimeBar(desk, { takeOver: () => openTakeOver(desk), replays: () => replays.openList() });
  const [title, remark] = [create("strong"), create("span")];
  const banner = create("p", { className: "plate banner", role: "status" }, title, " ", remark);
  find(`#${game} .top.left`).append(banner);
  watchTimeKeys(desk);
  session.onReplayPart = (part) => replays.record(part);
  session.onRestart = () => {
    deck.reset();
    feed.clear();
  };

  function show() {
    const time = deck.timePanel();
    root.dataset.mode = time.mode;
    banner.hidden = !time.banner;
    [title, remark].forEach((part, index) => setText(part, time.banner?.[index] ?? ""));
    feed.showPast(time.mode === "live" ? undefined : deck.lines());
    showBar(time);
    showTabs(time);
  }
  return { ...desk, feed, replays, show };
}
