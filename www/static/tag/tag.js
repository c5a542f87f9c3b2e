// Joins laser tag's worker, its view and its panels.
import { openConnect, showConnected } from "../connect.js";
import { startDebugger } from "../debugger/debugger.js";
import { buttons, create, fill, find, press, setText } from "../dom.js";
import { TagView } from "../pkg/botyard_tag_web.js";
import { isPresenting } from "../present.js";
import { restoreAfterReload } from "./after-reload.js";
import { startNextMatch } from "./next-match.js";
import { shotsTab } from "./shots.js";
import { showRooms, showScoreboard } from "./scoreboard.js";
import { watchSteering } from "./steering.js";

/** @typedef {import("../pkg/botyard_tag_web.js").TagPanels} TagPanels */

const WORDS = { contest: "match", player: "Robot", drive: "Steer it" };

/** @param {import("../session.js").Session} session */
export function start(session) {
  const canvas = find("#arena", HTMLCanvasElement);
  const view = new TagView(canvas, (command) => session.send(command));
  const viewpoints = buttons("#lenses button[value]");
  /** @type {TagPanels | undefined} */
  let panels;
  /** @type {import("../pkg/botyard_tag_web.js").RoomRow[]} */
  let rooms = [];
  let agents = 0;
  /** Whether the replay of the room on show has been looked for. */
  let hasSoughtReplay = false;
  const restore = restoreAfterReload(view);

  // First, so that the space bar fires for a person who steers, and pauses for anyone else.
  watchSteering(canvas, view, () => (panels?.steering ?? false) && !find("#tag").hidden);
  const debug = startDebugger({ game: "tag", words: WORDS, handle: view.debuggerHandle(), session }, [
    shotsTab(view, (cue) => debug.act({ show: cue })),
  ]);
  const nextMatch = startNextMatch(view, session, () => panels?.steering || debug.handle.timePanel().mode === "branch");

  session.onStatus = (status) => debug.handle.setPage(status.page, status.mayControl);
  session.onFeed = (bytes) => {
    const news = view.receive(bytes, performance.now());
    if (news?.kind === "stage") {
      hasSoughtReplay = false;
      debug.feed.clear();
      session.dispatchEvent(new Event("turn"));
    }
    if (news?.kind === "line") debug.feed.add(news);
    if (news?.kind === "rooms") ({ rooms, agents } = news);
    if (news?.kind === "chosen") nextMatch.hear(news);
    if (news?.kind === "refusal") {
      session.notify(news.text);
      nextMatch.hear();
    }
  };

  for (const button of viewpoints) {
    const [kind, of] = button.value.split(" ");
    button.onclick = () =>
      kind === "robot"
        ? view.showGrid()
        : view.setViewpoint(kind === "team" ? { kind, of: Number(of) } : { kind: "everything" });
  }
  const steer = find("#tag-steer", HTMLButtonElement);
  steer.onclick = () => {
    view.setSteering(!panels?.steering);
    canvas.focus({ preventScroll: true });
  };
  const seatHouse = find("#seat-house", HTMLButtonElement);
  seatHouse.onclick = () => view.seatHouse();
  find("#watch-again").onclick = () => debug.act("again");
  find("#tag-connect").onclick = () => openConnect("agent", session.status, "/");

  const follow = find("#follow-fight");
  const followFight = (/** @type {boolean} */ follows) => {
    view.followAction(follows);
    follow.ariaPressed = String(follows);
  };
  follow.onclick = () => followFight(follow.ariaPressed !== "true");
  followFight(isPresenting());
  addEventListener("presenting", () => followFight(isPresenting()));

  /** @param {number} room */
  async function fetchReplay(room) {
    hasSoughtReplay = true;
    view.completeTimeline(room, await debug.replays.recording(room));
  }

  /** Without a bridge, nobody else could come. */
  let wantsHouse = false;
  /** @type {import("../game-page.js").LessonSupport} */
  const forLessons = {
    describe() {
      const setup = view.describe();
      const level = view.shownHouse() ?? nextMatch.house();
      // A setup leaves the default out.
      const house = level === "house" ? undefined : level;
      return setup && { ...JSON.parse(setup), house, camera: follow.ariaPressed === "true" ? "action" : "track" };
    },
    setCamera: (camera) => followFight(camera === "action"),
    speed: () => debug.handle.timePanel().speed,
    prepareJoin() {
      wantsHouse = session.status?.role === "alone";
      return () => {};
    },
  };

  return {
    name: "tag",
    session,
    forLessons,
    draw: view.draw.bind(view),
    replays: debug.replays,
    showPanels() {
      panels = view.panels(performance.now());
      debug.show();
      nextMatch.show();
      if (!panels) return;
      const { viewpoint, live } = panels;
      if (session.status?.role !== "lesson")
        restore(
          panels,
          rooms.map((room) => room.number),
        );
      if (live?.needsReplay && !hasSoughtReplay) fetchReplay(live.number);
      if (wantsHouse && panels.card?.offersHouse) view.seatHouse();
      showStatus(panels);
      showScoreboard(panels, (robot) => view.setViewpoint({ kind: "robot", of: robot }));
      showRooms(rooms, live?.number, (room) => view.watch(room));
      showConnected(agents);
      press(viewpoints, viewpoint.kind === "team" ? `team ${viewpoint.of}` : viewpoint.kind);
      seatHouse.disabled = !session.status?.mayControl;
      steer.disabled = !session.status?.mayControl || !panels.maySteer;
    },
  };
}

/** @param {TagPanels} panels */
function showStatus({ title, headline, detail, card, legend, steering }) {
  setText(find("#room-name"), title);
  setText(find("#tag-headline"), headline);
  setText(find("#tag-detail"), detail);
  setText(find("#tag-steer"), steering ? "Stop steering" : "Steer a robot");
  find("#steering").hidden = find("#tag-pads").hidden = !steering;
  find("#arena").classList.toggle("aiming", steering);

  find("#outcome").hidden = !card;
  setText(find("#outcome h2"), card?.title ?? "");
  setText(find("#outcome p"), card?.text ?? "");
  find("#seat-house").hidden = !card?.offersHouse;
  find("#watch-again").hidden = !card?.offersReplay;

  fill(find("#legend"), legend, () =>
    legend.map(([sign, colour, meaning]) => {
      const entry = create("li", {}, meaning);
      entry.dataset.sign = sign;
      entry.style.setProperty("--paint", colour);
      return entry;
    }),
  );
}
