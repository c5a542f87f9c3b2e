// A starter driver for Botyard. Node 22 runs it as it is; Node 20 needs: npm install ws
import { parseArgs } from "node:util";

const CORNERING = 18; // The sideways acceleration that we dare, in m/s². Try more!
const BRAKING = 9; // The deceleration that we plan with, in m/s².

const clamp = (/** @type {number} */ value) => Math.max(-1, Math.min(1, value));

/** @typedef {{pos: number[], vel: number[], heading: number, s: number, d: number, ghosted: boolean}} Car */

/** @param {{car: Record<string, number>, track: {centerline: number[][], startFinish: number}}} welcome */
function createDriver({ car: spec, track: { centerline, startFinish } }) {
  const points = [...centerline.slice(startFinish), ...centerline.slice(0, startFinish + 1)];
  const grip = 9.81 * (spec.mu ?? Infinity); // Only the car with grip has a limit.
  const [cornering, braking] = [Math.min(CORNERING, 0.7 * grip), Math.min(BRAKING, 0.5 * grip)];
  const marks = [0];
  points.slice(1).forEach(([x, y], i) => marks.push(marks[i] + Math.hypot(x - points[i][0], y - points[i][1])));
  const wrap = (/** @type {number} */ s) => (s + marks[marks.length - 1]) % marks[marks.length - 1];

  /** The centerline, s metres after the timing line. @param {number} s */
  function point(s) {
    const i = marks.findLastIndex((mark) => mark <= wrap(s));
    const share = (wrap(s) - marks[i]) / (marks[i + 1] - marks[i]);
    return points[i].map((value, axis) => value + (points[i + 1][axis] - value) * share);
  }

  return (/** @type {Car & {speed: number}} */ you, /** @type {Car[]} */ cars) => {
    // Pure pursuit: steer along the arc that meets the centerline a little way ahead.
    const aim = point(you.s + 4 + 0.25 * you.speed);
    const [dx, dy] = aim.map((value, axis) => value - you.pos[axis]);
    const wheel = Math.atan2(2 * spec.wheelbase * Math.sin(Math.atan2(dy, dx) - you.heading), Math.hypot(dx, dy));
    let speed = spec.vMax;
    // Go no faster than lets us slow down for each bend ahead.
    for (let bend = you.s - (you.s % 5); bend < you.s + 300; bend += 5) {
      const [[ax, ay], [bx, by], [cx, cy]] = [-6, 0, 6].map((step) => point(bend + step));
      const curvature = Math.abs((bx - ax) * (cy - by) - (by - ay) * (cx - bx)) / 6 ** 3;
      speed = Math.min(speed, Math.sqrt(cornering / curvature + 2 * braking * Math.max(0, bend - you.s)));
    }
    // Follow whoever is in our lane. Overtaking is up to you.
    for (const car of cars.filter((car) => car.s !== you.s && Math.abs(car.d - you.d) < 3 && !car.ghosted)) {
      const room = wrap(car.s - you.s) - 10;
      speed = Math.min(speed, Math.sqrt(Math.max(0, Math.hypot(...car.vel) ** 2 + 2 * braking * room)));
    }
    const [push, steer] = [speed - you.speed, (wheel * 180) / Math.PI / spec.steerMaxDeg].map(clamp);
    return {
      control: { throttle: Math.max(0, push), brake: Math.max(0, -push), steer },
      drawing: { shapes: [{ kind: "circle", at: aim, radius: 1 }], plots: { "target speed": speed } },
    };
  };
}

const { server, name } = parseArgs({
  options: {
    server: { type: "string", default: "ws://localhost:7350/session" },
    name: { type: "string", default: "Node starter" },
  },
}).values;
const socket = new (globalThis.WebSocket ?? (await import("ws")).WebSocket)(server);
/** @type {ReturnType<typeof createDriver> | undefined} */
let drive;
socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: 0, role: "driver", name }));
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "welcome") drive = createDriver(message);
  if (message.type === "error") console.log("The server says:", message.message);
  if (message.type === "state" && drive) {
    const { control, drawing } = drive(message.you, message.cars);
    socket.send(JSON.stringify({ type: "control", tick: message.tick, ...control }));
    // Shows the plan on the page. This message is Botyard's own, and is optional.
    if (message.tick % 2 === 0) socket.send(JSON.stringify({ type: "draw", ...drawing }));
  }
};
socket.onclose = ({ reason }) => console.log("Stopped.", reason);
socket.onerror = () => {
  if (drive) return;
  console.error(`Cannot connect to ${server}. Botyard prints the drivers' address as it starts.`);
  process.exit(1);
};
