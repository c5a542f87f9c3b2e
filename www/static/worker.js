// What both games' workers do. The first message brings the compiled wasm, which then takes all bytes. The rest is about bots.
import { BotRelay } from "./bot-relay.js";

/** @typedef {import("./bot-relay.js").BotTicket} BotTicket */

/** @typedef {Pick<import("./wasm.js").Bindings, "simulate"> & { initSync: (from: any) => unknown }} Bindings */

/** @type {import("./pkg/botyard_race_web.js").Simulation} */
let simulation;
/** @type {Map<number, BotRelay>} */
const relays = new Map();

/** @param {Bindings} bindings */
export function serve(bindings) {
  addEventListener("message", ({ data }) => {
    if (data instanceof Uint8Array) return;
    const { start, records, join, dismiss } = data;
    if (start) begin(bindings, start);
    if (records) simulation.loadRecords(records);
    if (join) (join.url ? joinBridge : joinHere)(join);
    if (dismiss) relays.get(dismiss)?.end();
  });
}

/**
 * @param {Bindings} bindings
 * @param {{ module: WebAssembly.Module, linkUrl?: string, scene?: object, cast: BotTicket[] }} start
 */
function begin({ initSync, simulate }, { module, linkUrl, scene, cast }) {
  initSync({ module });
  cast.forEach(relayHere);
  try {
    simulation = simulate(linkUrl, scene, (bot, kind, text) => relays.get(bot)?.deliver(kind, text));
  } catch (error) {
    if (!(error instanceof Error) || error.constructor !== Error) throw error;
    postMessage({ refusal: error.message });
  }
}

/**
 * @param {BotTicket} ticket
 * @param {{ send: (text: string) => void, close: () => void }} socket
 */
function relay(ticket, { send, close }) {
  const bot = new BotRelay(ticket, { send, close: () => relays.delete(ticket.id) && close() });
  relays.set(ticket.id, bot);
  return bot;
}

/** @param {BotTicket} ticket */
function relayHere(ticket) {
  relay(ticket, { send: (text) => simulation.hear(ticket.id, text), close: () => simulation.close(ticket.id) });
}

/** @param {BotTicket & { hello: string }} ticket */
function joinHere(ticket) {
  relayHere(ticket);
  simulation.open(ticket.id);
  simulation.hear(ticket.id, ticket.hello);
}

/** @param {BotTicket & { hello: string, url: string }} ticket */
function joinBridge(ticket) {
  const socket = new WebSocket(ticket.url);
  const send = (/** @type {string} */ text) => socket.readyState === socket.OPEN && socket.send(text);
  const bot = relay(ticket, { send, close: () => socket.close() });
  socket.onopen = () => send(ticket.hello);
  socket.onmessage = ({ data }) => bot.deliver(data.startsWith('{"type":"state"') ? "newest" : "reliable", data);
  socket.onclose = ({ reason }) => bot.deliver("close", reason || "the bridge is gone, or needs an API key");
}
