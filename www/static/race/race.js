// Joins the race's worker, its view and its panels.
import { openConnect, showConnected } from "../connect.js";
import { badge, buttons, fill, find, press, setText } from "../dom.js";
import { addLine } from "../feed.js";
import { watchGestures } from "../gestures.js";
import { RaceView } from "../pkg/botyard_web.js";
import { KeptTracks } from "../workshop/kept.js";
import { Bench } from "../workshop/workshop.js";
import { watchWheel } from "./driving.js";
import { openRecords, showBoard, showResults, showResultsIn } from "./results.js";
import { openSetup } from "./setup.js";
import { showTower } from "./tower.js";

/** @typedef {import("../pkg/botyard_web.js").RacePanels} RacePanels */

/**
 * @param {import("../session.js").Session} session
 * @param {boolean} fromBridge Whether a bridge served this page.
 */
export function startRace(session, fromBridge) {
  const [ground, cars, minimap] = ["#ground", "#cars", "#minimap"].map((id) => find(id, HTMLCanvasElement));
  const plots = [...find("#race .strip").querySelectorAll("canvas")];
  const view = new RaceView(ground, cars, minimap, plots, (command) => session.send(command));
  const venue = { view, session, kept: new KeptTracks(fromBridge) };
  const bench = new Bench(venue);
  const cameras = buttons("#cameras button");
  /** @type {RacePanels | undefined} */
  let panels;

  session.onStatus = (status) => {
    view.setPage(status.page);
    bench.showControl();
  };
  session.onFeed = (bytes) => {
    const news = view.receive(bytes, performance.now());
    if (news?.kind === "line") addLine(find("#race .feed"), news);
    if (news?.kind === "results") showResults(news.title, news.rows);
    if (news?.kind === "board") showBoard(news.rows);
    if (news?.kind === "refusal") session.notify(news.text);
  };

  watchGestures(cars, view);
  const turnWheel = watchWheel(view, () => (panels?.driving ?? false) && !find("#race").hidden);
  for (const button of cameras)
    button.onclick = () => view.setCamera(/** @type {RacePanels["camera"]} */ (button.value));
  find("#race-start").onclick = () => view.startRace();
  find("#race-drive").onclick = () => {
    view.setDriving(!panels?.driving);
    // Or the space bar would press this button again.
    cars.focus({ preventScroll: true });
  };
  find("#race-setup").onclick = () => openSetup(venue, bench);
  find("#race-workshop").onclick = () => bench.open();
  find("#race-records").onclick = () => openRecords(view, panels?.track ?? "", session.status?.botPort !== undefined);
  find("#race-connect").onclick = () => openConnect("driver", session.status, "/session");

  return {
    bench,
    /**
     * @param {number} now
     * @param {number} rem
     */
    draw(now, rem) {
      turnWheel();
      // The workshop covers the race, and needs the time.
      if (!bench.tab) view.draw(now, rem);
    },
    showPanels() {
      panels = view.panels();
      if (!panels) return;
      showStatus(panels);
      showTelemetry(panels.telemetry);
      showTower(panels.tower, (car) => view.choose(car));
      showResultsIn(panels.phase);
      showConnected(panels.connected);
      press(cameras, panels.camera);
      minimap.hidden = panels.camera === "track" || panels.lights !== undefined;
    },
  };
}

/** @param {RacePanels} panels */
function showStatus({ headline, detail, track, phase, driving, lights }) {
  setText(find("#race-headline"), headline);
  setText(find("#race-detail"), detail);
  setText(find("#track-name"), track);
  setText(find("#race-start"), phase === "countdown" || phase === "racing" ? "Restart" : "Start now");
  setText(find("#race-drive"), driving ? "Stop driving" : "Drive");
  find("#driving").hidden = find("#pads").hidden = !driving;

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
    .querySelectorAll("#race figcaption b")
    .forEach((value, index) => setText(value, telemetry?.values[index] ?? ""));
  setText(find("#senses"), telemetry?.senses ?? "");
  find("#senses").hidden = !telemetry?.senses;
}
