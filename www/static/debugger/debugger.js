// Joins one game's debugger to its time bar, its feed and its tabs.
import { create, find, setText } from "../dom.js";
import { Feed } from "../feed.js";
import { drawingsTab } from "./drawings.js";
import { Replays } from "./replays.js";
import { addTabs } from "./tabs.js";
import { openTakeOver } from "./take-over.js";
import { addTimeBar } from "./time-bar.js";
import { watchTimeKeys } from "./time-keys.js";
import { wireTab } from "./wire.js";

/** @typedef {import("./context.js").DebuggerContext} DebuggerContext */

/**
 * @param {Omit<DebuggerContext, "act">} parts
 * @param {import("./tabs.js").Tab[]} ownTabs
 */
export function startDebugger(parts, ownTabs) {
  const { game, handle, session } = parts;
  /** @type {DebuggerContext} */
  const context = {
    ...parts,
    act(action) {
      const refusal = handle.act(action);
      session.notify(refusal ?? "");
      show();
      return !refusal;
    },
  };
  const [root, list] = [find(`#${game}`), find(`#${game} .feed`)];
  const events = { name: "Events", panel: create("div", { className: "events" }), show() {} };
  const showTabs = addTabs(game, [events, wireTab(context), drawingsTab(context), ...ownTabs]);
  events.panel.append(list);
  const feed = new Feed(list, (cue) => context.act({ show: cue }));
  const replays = new Replays(context);
  const showBar = addTimeBar(context, { takeOver: () => openTakeOver(context), replays: () => replays.openList() });
  const [title, remark] = [create("strong"), create("span")];
  const banner = create("p", { className: "plate banner", role: "status" }, title, " ", remark);
  find(`#${game} .top.left`).append(banner);
  watchTimeKeys(context);
  session.onReplayPart = (part) => replays.record(part);
  session.addEventListener("back-to-live", () => handle.act("showAgain"));
  session.addEventListener("restart", () => {
    handle.reset();
    feed.clear();
  });

  function show() {
    const time = handle.timePanel();
    root.dataset.mode = time.mode;
    banner.hidden = !time.banner;
    [title, remark].forEach((part, index) => setText(part, time.banner?.[index] ?? ""));
    feed.showPast(time.mode === "live" ? undefined : handle.lines());
    showBar(time);
    showTabs(time);
    replays.showControls(time);
  }
  return { ...context, feed, replays, show };
}
