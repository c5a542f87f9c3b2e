// What the debugger's parts share. It has types only.

/**
 * @typedef {object} DebuggerContext
 * @property {string} game
 * @property {{ contest: string, player: string, drive: string }} words
 * @property {import("../pkg/botyard_race_web.js").Debugger} handle
 * @property {import("../session.js").Session} session
 * @property {(action: import("../pkg/botyard_race_web.js").DebuggerAction) => boolean} act Says why, if it is refused.
 */

export {};
