// What differs between the games, for a bot in the page.

/** `parting` is a last message, for when a bot stops. */
export const PROTOCOLS = {
  race: {
    hello: { type: "hello", protocol: 0, role: "driver" },
    parting: JSON.stringify({ type: "control", throttle: 0, brake: 1, steer: 0 }),
    maxBots: 8,
  },
  tag: { hello: { type: "register" }, parting: undefined, maxBots: 2 },
};

/** @typedef {keyof typeof PROTOCOLS} GameName */
