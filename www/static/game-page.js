// What each game's part of the page offers the rest of it. It has types only.

/**
 * @typedef {object} GamePage
 * @property {string} name
 * @property {import("./session.js").Session} session
 * @property {(now: number, rem: number) => void} draw
 * @property {() => void} showPanels
 * @property {import("./debugger/replays.js").Replays} replays
 * @property {LessonSupport} forLessons
 * @property {import("./workshop/workshop.js").WorkshopDialog} [workshop]
 */

/**
 * What lessons and the code editor need of a game.
 * @typedef {object} LessonSupport
 * @property {(bots: string[]) => Record<string, unknown> | undefined} describe The setup of the game on show.
 * @property {(camera: string) => void} setCamera Throws if there is no such camera.
 * @property {() => number} speed
 * @property {(leaving: number) => () => void} prepareJoin Returns what to do once bots have joined the live game.
 */

export {};
