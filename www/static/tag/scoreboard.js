// The two teams' scores, money and robots, and the list of rooms.
import { chip, create, fill, find, setText } from "../dom.js";

/** @typedef {import("../pkg/botyard_tag_web.js").TeamPanel} TeamPanel */

/** @type {ReturnType<typeof addTeam>[] | undefined} */
let cards;

/**
 * @param {import("../pkg/botyard_tag_web.js").TagPanels} panels
 * @param {(robot: number) => void} choose
 */
export function showScoreboard({ teams, viewpoint }, choose) {
  cards ??= teams.map((team) => addTeam(team, choose));
  cards.forEach((card, slot) => {
    const team = teams[slot];
    setText(card.name, team.name);
    setText(card.money, team.money);
    setText(card.score, String(team.score));
    card.zones.hidden = !team.zones;
    card.zones.style.setProperty("--share", String(team.zones?.share ?? 0));
    [team.zones?.held, team.zones?.score].forEach((text, index) => setText(card.zones.children[index], text ?? ""));
    card.rows.forEach(({ button, health, loadout }, index) => {
      const robot = team.robots[index];
      button.classList.toggle("out", !robot.alive);
      button.ariaCurrent = String(viewpoint.kind === "robot" && viewpoint.of === robot.livery.number);
      button.style.setProperty("--health", String(robot.shares[0]));
      button.style.setProperty("--charge", String(robot.shares[1]));
      setText(health, String(robot.health));
      setText(loadout, robot.loadout);
    });
  });
}

/**
 * @param {TeamPanel} team
 * @param {(robot: number) => void} choose
 */
function addTeam({ paint, robots }, choose) {
  const [name, money, score] = [
    create("bdi"),
    create("span", { className: "money" }),
    create("b", { title: "Points" }),
  ];
  const rows = robots.map(({ livery }) => {
    const [health, loadout] = [create("span", { className: "health" }), create("span", { className: "loadout" })];
    const gauges = create("span", { className: "gauges" });
    const button = create(
      "button",
      { title: `Show the grid of robot ${livery.number}` },
      chip(livery),
      gauges,
      health,
      loadout,
    );
    button.onclick = () => choose(livery.number);
    return { button, health, loadout };
  });
  const zones = create("p", { className: "zones" }, create("span"), create("span"));
  const card = create("section", { className: "team" }, create("h2", {}, name, money, score), zones);
  card.append(...rows.map(({ button }) => button));
  card.style.setProperty("--paint", paint);
  find("#scoreboard").append(card);
  return { name, money, score, zones, rows };
}

/**
 * @param {import("../pkg/botyard_tag_web.js").RoomRow[]} rooms
 * @param {number | undefined} watched
 * @param {(room: number) => void} watch
 */
export function showRooms(rooms, watched, watch) {
  const list = find("#rooms");
  const numbers = rooms.map((room) => room.number);
  // The buttons outlast a change of score, so that a click or the keyboard's focus is not lost.
  fill(list, numbers, () => numbers.map((number) => Object.assign(create("button"), { onclick: () => watch(number) })));
  list.querySelectorAll("button").forEach((button, index) => {
    button.ariaCurrent = String(numbers[index] === watched);
    fill(button, rooms[index], ({ title, state, teams }) => [
      create("small", {}, title),
      create("small", {}, state),
      ...teams.flatMap(([name, score]) => [create("bdi", {}, name), create("b", {}, String(score))]),
    ]);
  });
}
