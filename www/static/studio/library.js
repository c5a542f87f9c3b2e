// The library that a JavaScript bot gets as `road` and `arena`. It is copied as text, so each function uses nothing but
// its arguments. python/botlib has the same for Python.

/** `s` is the distance from the timing line, and `d` the offset to the left of the centerline, both in metres. */
export function makeRoad() {
  /** @type {Record<string, any>} */
  const heard = {};
  /** @param {string} what */
  function known(what) {
    if (!heard[what]) throw new Error(`road has not been told a ${what} yet. Use it inside onState.`);
    return heard[what];
  }
  const wrap = (/** @type {number} */ value, whole = 2 * Math.PI) => value - whole * Math.round(value / whole);
  const distance = (/** @type {number[]} */ a, /** @type {number[]} */ b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  /** The centerline's point at s, and its direction. @param {number} s */
  function segment(s) {
    const { points, marks } = known("track");
    s -= road.length * Math.floor(s / road.length);
    let [from, to] = [0, marks.length - 1];
    while (to - from > 1) {
      const middle = (from + to) >> 1;
      [from, to] = marks[middle] <= s ? [middle, to] : [from, middle];
    }
    const [dx, dy] = [0, 1].map((axis) => (points[to][axis] - points[from][axis]) / (marks[to] - marks[from]));
    return [points[from][0] + dx * (s - marks[from]), points[from][1] + dy * (s - marks[from]), dx, dy];
  }

  const road = {
    /** @param {any} message */
    hear(message) {
      if (message.type === "state") heard.state = message;
      if (!message.track?.centerline) return;
      const { centerline, startFinish, halfWidth } = message.track;
      const points = [...centerline.slice(startFinish), ...centerline.slice(0, startFinish + 1)];
      let sum = 0;
      heard.track = {
        points,
        halfWidth,
        marks: points.map((point, i) => (sum += i && distance(point, points[i - 1]))),
      };
    },
    /** @returns {number} */
    get length() {
      return known("track").marks.at(-1);
    },
    get halfWidth() {
      return known("track").halfWidth;
    },
    /** @param {number} s */
    point(s, d = 0) {
      const [x, y, dx, dy] = segment(s);
      return [x - dy * d, y + dx * d];
    },
    /** @param {number} s */
    heading(s) {
      const [, , dx, dy] = segment(s);
      return Math.atan2(dy, dx);
    },
    /** 1 over the radius, measured over 10 m. It is positive in a bend to the left. @param {number} s */
    curvature(s) {
      const [a, b, c] = [s - 5, s, s + 5].map((at) => road.point(at));
      const turn = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]);
      return (2 * turn) / Math.max(distance(a, b) * distance(b, c) * distance(a, c), 1e-9);
    },
    /** The s and d of a point, on the nearest part of the road. @param {number[]} point */
    locate([pointX, pointY]) {
      const { marks } = known("track");
      let nearest = [0, Infinity];
      for (let i = 1; i < marks.length; i++) {
        const [x, y, dx, dy] = segment(marks[i - 1]);
        const [along, left] = [(pointX - x) * dx + (pointY - y) * dy, (pointY - y) * dx - (pointX - x) * dy];
        const within = Math.max(0, Math.min(marks[i] - marks[i - 1], along));
        const gap = Math.hypot(along - within, left);
        if (gap < Math.abs(nearest[1])) nearest = [(marks[i - 1] + within) % road.length, left < 0 ? -gap : gap];
      }
      return nearest;
    },
    ahead: (/** @type {number} */ metres, d = 0) => road.point(known("state").you.s + metres, d),
    curvatureAhead: (/** @type {number} */ metres) => road.curvature(known("state").you.s + metres),
    /** The angle from the road's direction to your heading. */
    headingError: () => wrap(known("state").you.heading - road.heading(known("state").you.s)),
    /** The distance to a point, and the angle from your heading to it. @param {number[]} point */
    towards(point) {
      const { pos, heading } = known("state").you;
      return [distance(pos, point), wrap(Math.atan2(point[1] - pos[1], point[0] - pos[0]) - heading)];
    },
    /** The other solid cars, nearest first. Each has its `speed`, and the `gap` along the road, negative behind. */
    carsAround(reach = 200) {
      const { you, cars } = /** @type {{ you: any, cars: any[] }} */ (known("state"));
      return cars
        .filter((car) => car.carId !== you.carId && !car.ghosted)
        .map((car) => ({ ...car, gap: wrap(car.s - you.s, road.length), speed: Math.hypot(...car.vel) }))
        .filter(({ gap }) => Math.abs(gap) <= reach)
        .sort((a, b) => Math.abs(a.gap) - Math.abs(b.gap));
    },
  };
  return road;
}

/** A place is `[x, z]`, or a robot. */
export function makeArena() {
  /** @typedef {number[] | { x: number, z: number }} Place */
  const KINDS = ["unknown", "floor", "wall", "friend", "foe", "smoke"];
  const [GRID_SIDE, GRID_MIDDLE, FLOOR, SOLID, KEPT_FLOODS] = [41, 20, 0, 1, 32];
  /** @type {number[][] | undefined} */
  let walls;
  /** @type {Map<string, Map<string, number[]>>} */
  const floods = new Map();
  const placeOf = (/** @type {Place} */ place) => ("x" in place ? [place.x, place.z] : place);
  const cellOf = (/** @type {Place} */ place) => placeOf(place).map(Math.floor);

  /** @param {number[]} cell */
  function wallAt([x, z]) {
    if (!walls) throw new Error("arena has not been told a map yet. Use it inside onTick.");
    return walls[z]?.[x] ?? SOLID;
  }

  /** The next cell toward the goal, for each other cell from which it can be reached. @param {number[]} goal */
  function flood(goal) {
    const [onward, queue] = [new Map(), wallAt(goal) === FLOOR ? [goal] : []];
    onward.set(String(goal), undefined);
    for (const [x, z] of queue) {
      for (const cell of [1, -1, 0, 0].map((dx, side) => [x + dx, z + [0, 0, 1, -1][side]])) {
        if (onward.has(String(cell)) || wallAt(cell) !== FLOOR) continue;
        onward.set(String(cell), [x, z]);
        queue.push(cell);
      }
    }
    if (floods.size >= KEPT_FLOODS) floods.clear();
    floods.set(String(goal), onward);
    return onward;
  }

  const arena = {
    /** @param {any} message */
    hear(message) {
      if (!message.obstacles) return;
      walls = message.obstacles;
      floods.clear();
    },
    /**
     * The middles of the cells of a kind that a robot sees, nearest first.
     * @param {{ x: number, z: number, grid: number[] }} robot
     * @param {string} kind
     */
    cells(robot, kind) {
      const [[x, z], value, found] = [cellOf(robot), KINDS.indexOf(kind), /** @type {number[][]} */ ([])];
      if (value < 0) throw new RangeError(`A kind of cell is one of ${KINDS.join(", ")}, not ${kind}.`);
      for (let i = robot.grid.indexOf(value); i >= 0; i = robot.grid.indexOf(value, i + 1)) {
        const [dx, dz] = [(i % GRID_SIDE) - GRID_MIDDLE, Math.floor(i / GRID_SIDE) - GRID_MIDDLE];
        if (dx || dz) found.push([x + dx + 0.5, z + dz + 0.5]);
      }
      const far = (/** @type {number[]} */ cell) => Math.hypot(cell[0] - robot.x, cell[1] - robot.z);
      return found.sort((a, b) => far(a) - far(b));
    },
    /** The direction from one place to another, as `aimYaw` takes it. @type {(start: Place, goal: Place) => number} */
    bearing(start, goal) {
      const [[x, z], [toX, toZ]] = [placeOf(start), placeOf(goal)];
      return Math.atan2(toZ - z, toX - x);
    },
    /** The angle by which a robot must turn to face a place. @type {(robot: any, goal: Place) => number} */
    turn(robot, goal) {
      const angle = arena.bearing(robot, goal) - robot.yaw;
      return Math.atan2(Math.sin(angle), Math.cos(angle));
    },
    /** Whether no solid wall is between two places. @type {(start: Place, goal: Place) => boolean} */
    canHit(start, goal) {
      if (wallAt(cellOf(start)) === SOLID || wallAt(cellOf(goal)) === SOLID) return false;
      const [ends, shares] = [[0, 1].map((axis) => [placeOf(start)[axis], placeOf(goal)[axis]]), [0, 1]];
      for (const [a, b] of ends) {
        for (let n = Math.floor(Math.min(a, b)) + 1; n < Math.max(a, b); n++) shares.push((n - a) / (b - a));
      }
      shares.sort((a, b) => a - b);
      const middle = (/** @type {number} */ i) => ends.map(([a, b]) => a + ((b - a) * (shares[i] + shares[i + 1])) / 2);
      return shares.slice(1).every((_, i) => wallAt(cellOf(middle(i))) !== SOLID);
    },
    /**
     * The middles of the cells on a shortest way, after the start's own. With no way, it is empty.
     * @type {(start: Place, goal: Place) => number[][]}
     */
    path(start, goal) {
      const onward = floods.get(String(cellOf(goal))) ?? flood(cellOf(goal));
      const way = [];
      for (let cell = onward.get(String(cellOf(start))); cell; cell = onward.get(String(cell))) {
        way.push([cell[0] + 0.5, cell[1] + 0.5]);
      }
      return way;
    },
  };
  return arena;
}
