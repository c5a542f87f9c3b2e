// The debugger's tab that says what each shot hit, or why it missed.
import { create, fill, setText } from "../dom.js";
import { feedItem } from "../feed.js";

/**
 * @param {import("../pkg/botyard_tag_web.js").TagView} view
 * @param {(cue: import("../pkg/botyard_tag_web.js").FeedLine["cue"]) => void} show
 * @returns {import("../debugger/tabs.js").Tab}
 */
export function shotsTab(view, show) {
  const summary = create("p", { className: "hint" });
  const list = create("ol", { className: "shots", ariaLabel: "Shots, newest first" });
  const panel = create("div", { className: "events", id: "shots" }, summary, list);
  return {
    name: "Shots",
    panel,
    show() {
      const shots = view.shots();
      setText(summary, shots?.summary ?? "");
      fill(list, shots?.lines ?? [], (lines) => lines.map((line) => feedItem(line, show)));
    },
  };
}
