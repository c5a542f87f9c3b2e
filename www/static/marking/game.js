// Plays one game of a job: carries messages between the referee and the bots' sandboxes, and tells it the time.
import { PROTOCOLS } from "../studio/protocols.js";
import { Seat } from "./seat.js";

const BEAT_MS = 250;
/** A longer gap is a computer's sleep or a busy page, and counts against no bot. */
const LONGEST_GAP_MS = 1500;
/** With only house bots left, the page gets a turn this often. */
const SLICE_MS = 50;

function awakeClock() {
  let [lastMs, awakeMs] = [performance.now(), 0];
  return () => {
    const nowMs = performance.now();
    [awakeMs, lastMs] = [awakeMs + Math.min(nowMs - lastMs, LONGEST_GAP_MS), nowMs];
    return awakeMs;
  };
}

/**
 * Gives the files to store.
 * @param {import("../pkg/botyard_referee_web.js").Job} job
 * @param {number} number
 * @param {AbortSignal} signal
 */
export async function playGame(job, number, signal) {
  const opened = await Promise.allSettled(job.bots(number).map((bot) => Seat.open(bot, signal)));
  const seats = opened.flatMap((it) => (it.status === "fulfilled" ? [it.value] : []));
  const game = job.start(number);
  try {
    for (const it of opened) if (it.status === "rejected") throw it.reason;
    const { hello } = PROTOCOLS[/** @type {import("../studio/protocols.js").GameName} */ (job.game())];
    await referee(game, seats, JSON.stringify({ ...hello, name: "Bot" }), signal);
    signal.throwIfAborted();
    const traces = seats.map((seat) => seat.trace());
    return /** @type {import("./kept.js").Files} */ (job.conclude(number, game, traces));
  } finally {
    seats.forEach((seat) => seat.close());
    game.free();
  }
}

/**
 * Resolves when the game is over, or is no longer wanted.
 * @param {import("../pkg/botyard_referee_web.js").Game} game
 * @param {Seat[]} seats
 * @param {string} hello
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
const referee = (game, seats, hello, signal) =>
  new Promise((resolve) => {
    const [now, beat] = [awakeClock(), setInterval(goOn, BEAT_MS)];
    let hasEnded = false;

    function deliver() {
      const messages = game.takeMessages();
      for (const seat of seats) {
        const texts = messages.filter(([to]) => to === seat.number).map(([, text]) => text);
        if (texts.includes(undefined)) seat.close();
        else if (texts.length) seat.send(/** @type {string[]} */ (texts));
      }
    }

    function goOn() {
      if (hasEnded) return;
      const until = now() + SLICE_MS;
      while (game.poll(now())) {
        deliver();
        if (now() > until) return void setTimeout(goOn);
      }
      deliver();
      hasEnded = game.isOver() || signal.aborted;
      if (hasEnded) resolve(clearInterval(beat));
    }

    for (const seat of seats) {
      /** @type {(frames: string[]) => void} */
      const onFrames = (frames) =>
        void (hasEnded || (frames.forEach((it) => game.hear(seat.number, it, now())), goOn()));
      seat.start(hello, onFrames, (reason) => void (hasEnded || (game.lose(seat.number, reason, now()), goOn())));
    }
  });
