// A starter agent for Botyard's laser tag. Node 22 runs it as it is; Node 20 needs: npm install ws
import { parseArgs } from "node:util";

// A cell is the number z * 48 + x. North is -z, and the bearing to a point is atan2(dz, dx).
const [SIZE, WIDTH, FOE] = [48, 41, 4];
const STEPS = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]]; // prettier-ignore
let [walls, slot, goal] = [[1], 0, 0];
/** @type {Map<number, Map<number, number>>} */
const knownPaths = new Map();

/** @typedef {Record<"x" | "z" | "yaw" | "turretYaw" | "health" | "cooldownTicks", number> & {grid: number[], hasUtility: string}} Robot */

/** For each cell, the next one on a way to `end`, by breadth-first search. @param {number} end */
function pathsTo(end) {
  const toward = knownPaths.get(end) ?? new Map([[end, end]]);
  for (const cell of knownPaths.has(end) ? [] : toward.keys()) {
    for (const [dx, dz] of STEPS) {
      const other = cell + dz * SIZE + dx;
      const open = [other, cell + dx, cell + dz * SIZE].every((side) => walls[side] === 0);
      if (open && !toward.has(other)) toward.set(other, cell);
    }
  }
  knownPaths.set(end, toward);
  return toward;
}

/** Stands and shoots at a foe in sight, or else drives to the team's goal. @param {Robot} robot */
function command({ x, z, yaw, turretYaw, grid, hasUtility, cooldownTicks }) {
  const here = Math.floor(z) * SIZE + Math.floor(x);
  const offset = (/** @type {number} */ cell) => [Math.floor(cell / SIZE) + 0.5 - z, (cell % SIZE) + 0.5 - x];
  const distance = (/** @type {number} */ cell) => Math.hypot(...offset(cell));
  // The grid is world-aligned, with the robot's own cell at row 20, column 20.
  const foes = [];
  for (let i = grid.indexOf(FOE); i >= 0; i = grid.indexOf(FOE, i + 1)) {
    foes.push(here + (Math.floor(i / WIDTH) - 20) * SIZE + (i % WIDTH) - 20);
  }
  const foe = foes.sort((a, b) => distance(a) - distance(b)).at(0);
  if (foe || distance(goal) < 2 || !pathsTo(goal).has(here)) {
    goal = foe ?? [...pathsTo(here).keys()][Math.floor(Math.random() * pathsTo(here).size)];
  }
  const [dz, dx] = offset(foe ?? pathsTo(goal).get(here) ?? here);
  const aimYaw = Math.atan2(dz, dx);
  const [turn, slew] = [yaw, turretYaw].map((angle) => Math.atan2(Math.sin(aimYaw - angle), Math.cos(aimYaw - angle)));
  if (!foe)
    return { driveForward: Number(Math.abs(turn) < 0.6), turnRate: Math.max(-1, Math.min(1, 8 * turn)), aimYaw };
  const deploy = hasUtility === "DECOY" ? { type: "decoy", x: x + Math.cos(aimYaw), z: z + Math.sin(aimYaw) } : null;
  return { aimYaw: aimYaw + 0.04 * (Math.random() - 0.5), shoot: Math.abs(slew) < 0.05 && cooldownTicks === 0, deploy };
}

/** Shows the team's goal on the page. This message is Botyard's own, and is optional. @param {Robot[]} robots */
function drawing(robots) {
  const [x, z] = [(goal % SIZE) + 0.5, Math.floor(goal / SIZE) + 0.5];
  const shapes = [
    { kind: "circle", at: [x, z], radius: 1 },
    { kind: "text", at: [x, z - 2], text: "goal" },
  ];
  return { type: "draw", shapes, plots: { "team health": robots.reduce((sum, { health }) => sum + health, 0) } };
}

const { server, name } = parseArgs({
  options: {
    server: { type: "string", default: "ws://localhost:3001/" }, // Or a roomUrl.
    name: { type: "string", default: "Node starter" },
  },
}).values;
const socket = new (globalThis.WebSocket ?? (await import("ws")).WebSocket)(server);
const send = (/** @type {object} */ message) => socket.send(JSON.stringify(message));
socket.onerror = () => {
  console.error(`Cannot connect to ${server}. Give the agents' address, or a roomUrl.`);
  process.exit(1);
};
socket.onopen = () => {
  socket.onerror = () => {};
  send({ type: "register", name });
  console.log("Waiting for an opponent.");
};
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "welcome") [walls, slot] = [message.obstacles.flat(), message.slot];
  if (message.type === "buy_phase") {
    // Always answer, or the round waits 10 seconds for you.
    const buyers = [0, 1, 2, 3, 4].slice(0, message.money / message.items.DECOY.cost);
    send({ type: "buy", orders: buyers.map((n) => ({ robotId: 5 * slot + n, item: "DECOY" })) });
  }
  if (message.type === "tick") {
    /** @type {(Robot & {robotId: number, alive: boolean})[]} */
    const robots = message.sensors.robots;
    const alive = robots.filter((robot) => robot.alive);
    if (message.sensors.tick % 10 === 0) send(drawing(alive));
    send({ type: "commands", commands: alive.map((robot) => ({ robotId: robot.robotId, ...command(robot) })) });
  }
  if (["round_end", "match_end", "error"].includes(message.type)) console.log(message);
};
