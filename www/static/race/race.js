// Joins the race's worker, its view and its panels.
import { openConnect, showConnected } from "../connect.js";
import { startDebugger } from "../debugger/debugger.js";
import { badge, buttons, fill, find, press, setText } from "../dom.js";
import { watchGestures } from "../gestures.js";
import { RaceView } from "../pkg/botyard_race_web.js";
import { isPresenting } from "../present.js";
import { KeptTracks } from "../workshop/kept.js";
import { WorkshopDialog } from "../workshop/workshop.js";
import { restoreAfterReload } from "./after-reload.js";
import { watchWheel } from "./driving.js";
import { showIncident } from "./incident.js";
import { labTab } from "./lab.js";
import { lapsTab } from "./laps.js";
import { openRecords, showBoard, showResults } from "./results.js";
import { openSetup } from "./setup.js";
import { showTower } from "./tower.js";

/** @typedef {import("../pkg/botyard_race_web.js").RacePanels} RacePanels */

const WORDS = { contest: "race", player: "Car", drive: "Drive it" };

/** @param {import("../session.js").Session} session */
export function start(session) {
  const [ground, cars, minimap] = ["#ground", "#cars", "#minimap"].map((id) => find(id, HTMLCanvasElement));
  const plots = [...find("#race .strip").querySelectorAll("canvas")];
  const view = new RaceView(ground, cars, minimap, plots, (command) => session.send(command));
  const parts = { view, session, kept: new KeptTracks(session.fromBridge) };
  const workshop = new WorkshopDialog(parts);
  const cameras = buttons("#cameras button");
  const controls = buttons("#race .control");
  /** @type {RacePanels | undefined} */
  let panels;

  const turnWheel = watchWheel(view, session, () => (panels?.driving ?? false) && !find("#race").hidden);
  const [laps, lab] = [lapsTab(view), labTab(view, session, () => panels?.telemetry)];
  const debug = startDebugger({ game: "race", words: WORDS, handle: view.debuggerHandle(), session }, [laps, lab]);

  const restore = restoreAfterReload(parts, () => panels);

  session.onStatus = (status) => {
    debug.handle.setPage(status.page, status.mayControl);
    workshop.showControl();
  };
  session.onFeed = (bytes) => {
    const news = view.receive(bytes, performance.now());
    if (news?.kind === "line") debug.feed.add(news);
    if (news?.kind === "board") showBoard(view.records(false));
    if (news?.kind === "refusal") session.notify(news.text);
    if (news?.kind !== "setup") return;
    if (news.newTrack) debug.feed.clear();
    if (news.closedBots) session.onSetupClosedBots();
    restore();
  };
  session.addEventListener("restart", () => view.forgetSetup());

  watchGestures(cars, view);
  for (const button of cameras)
    button.onclick = () => view.setCamera(/** @type {RacePanels["camera"]} */ (button.value));
  find("#race-start").onclick = () =>
    debug.handle.timePanel().mode === "live" ? view.startRace() : debug.act("again");
  find("#race-drive").onclick = () => {
    view.setDriving(!(panels?.live && panels.driving));
    cars.focus({ preventScroll: true });
  };
  find("#race-line").onclick = () => view.showLine(!panels?.showsLine);
  find("#race-setup").onclick = () => openSetup(parts, workshop);
  find("#race-workshop").onclick = () => workshop.open();
  find("#race-records").onclick = () => openRecords(view, session.status?.role);
  find("#race-connect").onclick = () => openConnect("driver", session.status, "/session");

  addEventListener("presenting", () => {
    if (panels?.camera === (isPresenting() ? "track" : "action")) view.setCamera(isPresenting() ? "action" : "track");
  });

  /** @type {import("../game-page.js").LessonSupport} */
  const forLessons = {
    describe(bots) {
      const setup = view.describe(bots);
      return setup && { ...JSON.parse(setup), camera: panels?.camera === "free" ? "track" : panels?.camera };
    },
    setCamera: (camera) => view.setCamera(/** @type {RacePanels["camera"]} */ (camera)),
    speed: () => debug.handle.timePanel().speed,
    prepareJoin(leaving) {
      // New code should start from the grid, but not at the cost of someone else's race.
      const alone = session.status?.mayControl && (panels?.guests ?? 0) <= leaving;
      return () => alone && view.startRace();
    },
  };

  return {
    name: "race",
    session,
    forLessons,
    workshop,
    replays: debug.replays,
    /**
     * @param {number} now
     * @param {number} rem
     */
    draw(now, rem) {
      turnWheel();
      // The workshop covers the race, and needs the time.
      if (!workshop.tab) view.draw(now, rem);
    },
    showPanels() {
      if (workshop.tab && panels) return;
      laps.tell();
      panels = view.panels();
      debug.show();
      if (!panels) return;
      for (const button of controls) button.disabled = !session.status?.mayControl;
      showStatus(panels);
      showTelemetry(panels.telemetry);
      showTower(panels.tower, (car) => view.choose(car));
      showResults(panels);
      showIncident(panels.incident, view, debug.act);
      showConnected(panels.connected);
      press(cameras, panels.camera);
      minimap.hidden = panels.camera === "track" || panels.lights !== undefined;
    },
  };
}

/** @param {RacePanels} panels */
function showStatus({ headline, detail, track, phase, live, driving, lights, ghost, car, hasGrip, showsLine }) {
  find("#race").classList.toggle("grip", hasGrip);
  find("#race-line").ariaPressed = String(showsLine);
  setText(find("#race-headline"), headline);
  setText(find("#race-detail"), detail);
  setText(find("#track-name"), track);
  setText(find("#car-name"), car);
  setText(find("#race-start"), live && (phase === "open" || phase === "finished") ? "Start now" : "Restart");
  setText(find("#race-drive"), live && driving ? "Stop driving" : "Drive");
  find("#driving").hidden = find("#pads").hidden = !driving;
  find("#ghost").hidden = !ghost;
  setText(find("#ghost-name"), ghost?.[0] ?? "");
  setText(find("#ghost-gap"), ghost?.[1] ?? "");

  const gantry = find("#lights");
  gantry.hidden = lights === undefined;
  gantry.classList.toggle("green", lights === 0);
  [...gantry.children].forEach((light, index) => light.classList.toggle("lit", index < (lights ?? 0)));
}

/** @param {RacePanels["telemetry"]} telemetry */
function showTelemetry(telemetry) {
  const car = telemetry && { livery: telemetry.livery, name: telemetry.name };
  fill(find("#telemetry-car"), car, (car) => [car ? badge(car.livery, car.name) : "No car is on the track"]);
  document
    .querySelectorAll("#race .strip figcaption b")
    .forEach((value, index) => setText(value, telemetry?.values[index] ?? ""));
  setText(find("#senses"), telemetry?.senses ?? "");
  find("#senses").hidden = !telemetry?.senses;
}
