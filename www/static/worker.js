// What both games' workers do. The first message brings the compiled wasm, which then takes all bytes. The rest is about bots.
import { BotRelay } from "./bot-relay.js";

/** @typedef {import("./bot-relay.js").BotChannel} BotChannel */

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
 * @param {{ module: WebAssembly.Module, linkUrl?: string, lesson?: object, channels: BotChannel[] }} start
 */
function begin({ initSync, simulate }, { module, linkUrl, lesson, channels }) {
  initSync({ module });
  channels.forEach(relayHere);
  simulation = simulate(linkUrl, lesson, (bot, kind, text) => relays.get(bot)?.deliver(kind, text));
}

/**
 * @param {BotChannel} channel
 * @param {{ send: (text: string) => void, close: () => void }} socket
 */
function relay(channel, { send, close }) {
  const bot = new BotRelay(channel, { send, close: () => relays.delete(channel.id) && close() });
  relays.set(channel.id, bot);
  return bot;
}

/** @param {BotChannel} channel */
function relayHere(channel) {
  relay(channel, { send: (text) => simulation.hear(channel.id, text), close: () => simulation.close(channel.id) });
}

/** @param {BotChannel & { hello: string }} channel */
function joinHere(channel) {
  relayHere(channel);
  simulation.open(channel.id);
  simulation.hear(channel.id, channel.hello);
}

/** @param {BotChannel & { hello: string, url: string }} channel */
function joinBridge(channel) {
  const socket = new WebSocket(channel.url);
  const send = (/** @type {string} */ text) => socket.readyState === socket.OPEN && socket.send(text);
  const bot = relay(channel, { send, close: () => socket.close() });
  socket.onopen = () => send(channel.hello);
  socket.onmessage = ({ data }) => bot.deliver(JSON.parse(data).type === "state" ? "newest" : "reliable", data);
  socket.onclose = ({ reason }) => bot.deliver("close", reason || "the bridge is gone, or needs an API key");
}
