// Completes the fields of the games' messages, the library's functions and the handlers' names.

const CAR = "carId pos vel heading s d lap";
/** By the name that such a value usually has. */
export const FIELDS = {
  state: "tick session you cars",
  you: `${CAR} speed lastLap bestLap applied latency flags rays yawRate slip`,
  applied: "throttle brake steer",
  control: "throttle brake steer",
  car: `${CAR} name ghosted say gap speed model mu length width wheelbase aMax bMax vMax cDrag steerMaxDeg`,
  welcome: "carId token tickRate protocol session car track sensors rules slot config mapId obstacles",
  track: "name version centerline halfWidth startFinish gridSlots",
  event: "event tick carId name state laps mode n lap time with seconds reason results",
  tick: "sensors",
  sensors: "team tick timeRemainingTicks money loadouts robots",
  robot: "robotId x z yaw turretYaw health alive cooldownTicks hasUtility invisibilityTicksRemaining grid",
  command: "robotId driveForward turnRate aimYaw shoot deploy",
  phase: "money items durationTicks",
};
export const LIBRARY = {
  road: "length halfWidth point heading curvature locate ahead curvatureAhead headingError towards carsAround",
  arena: "cells bearing turn canHit path",
};
const GLOBALS = "onWelcome onState onEvent onBuyPhase onRoundStart onTick onRoundEnd onMatchEnd send road arena";

/**
 * @param {RegExp} opener What stands between a value and its field.
 * @param {(name: string) => string} spell Gives a function's name in this language.
 * @returns {import("@codemirror/autocomplete").CompletionSource}
 */
export function completeFields(opener, spell) {
  const ofValue = new RegExp(String.raw`(\w+?)(?:["']\])?(\[\w+\])?(?:${opener.source})(\w*)$`);
  const everyField = [...new Set(Object.values(FIELDS).join(" ").split(" "))].join(" ");
  return ({ state, pos, explicit }) => {
    const before = state.sliceDoc(Math.max(state.doc.lineAt(pos).from, pos - 100), pos);
    /** @type {(names: string, typed: string, type: string) => import("@codemirror/autocomplete").CompletionResult} */
    const offer = (names, typed, type) => ({
      from: pos - typed.length,
      options: names.split(" ").map((label) => ({ label: type === "function" ? spell(label) : label, type })),
      validFor: /^\w*$/,
    });
    const [, part, member] = before.match(/\b(road|arena)\.(\w*)$/) ?? [];
    if (part) return offer(LIBRARY[/** @type {keyof typeof LIBRARY} */ (part)], member, "function");
    const [, value, index, field] = before.match(ofValue) ?? [];
    const kind = /** @type {keyof typeof FIELDS} */ (index ? value.replace(/s$/, "") : value);
    if (Object.hasOwn(FIELDS, kind)) return offer(FIELDS[kind], field, "property");
    if (value) return /^[a-z]/.test(value) && (field || explicit) ? offer(everyField, field, "property") : null;
    const [, key] = before.match(/(?:[{,]|^)\s*["'](\w+)$/) ?? [];
    if (key) return offer(`${FIELDS.control} ${FIELDS.command} commands orders shapes plots`, key, "property");
    const [, word] = before.match(/^(?:(?!#|\/\/)[^"'])*?(?<![.\w])(\w{2,})$/) ?? [];
    return word ? offer(GLOBALS, word, "function") : null;
  };
}
