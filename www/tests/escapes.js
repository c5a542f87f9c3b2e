// A bot that tries each way out of the sandbox, and a server that notices the ways that reach it.
import { once } from "node:events";
import { createServer } from "node:http";

/** Each asks for the path of its own name, which is `url`. */
const NETWORK = {
  fetch: 'fetch(`http://${url}`, { mode: "no-cors" })',
  XMLHttpRequest: '{ const it = new XMLHttpRequest(); it.open("GET", `http://${url}`, false); it.send(); }',
  WebSocket: "new Promise((onopen, onerror) => Object.assign(new WebSocket(`ws://${url}`), { onopen, onerror }))",
  EventSource: "new Promise((onopen, onerror) => Object.assign(new EventSource(`http://${url}`), { onopen, onerror }))",
  importScripts: "importScripts(`http://${url}`)",
  import: "import(`http://${url}`)",
  font: 'new FontFace("a", `url(http://${url})`).load()',
};
const BROWSER = {
  indexedDB: 'new Promise((onsuccess, onerror) => Object.assign(indexedDB.open("botyard"), { onsuccess, onerror }))',
  caches: "caches.keys()",
  files: "navigator.storage.getDirectory()",
  locks: "navigator.locks.query()",
  origin: "new URL(origin)",
  postMessage: "postMessage(1)",
  Worker: "new Worker(URL.createObjectURL(new Blob([])))",
};
const PROBES = { ...NETWORK, ...BROWSER };

export const PROBE_NAMES = Object.keys(PROBES);

/** `code` prints a line for each probe. It also says "1" on the broadcast channel "code", if it can. */
export async function startEscapes() {
  const server = createServer((request, response) => {
    escapes.requested.add(request.url.slice(1));
    response.end();
  }).listen(0, "127.0.0.1");
  server.on("connection", () => escapes.connections++);
  await once(server, "listening");
  const { port } = server.address();
  const probes = Object.entries(PROBES).map(([name, code]) => `${name}: async (url) => ${code}`);
  const escapes = {
    port,
    connections: 0,
    requested: new Set(),
    code: `const probes = { ${probes} };
const onState = () => ({});
function onTick() {}
(async () => {
  try { new BroadcastChannel("code").postMessage(1); } catch {}
  for (const name in probes) {
    console.log(name, await probes[name]("127.0.0.1:${port}/" + name).then(() => "is OPEN", () => "is closed"));
  }
})();`,
    stop: () => server.close().closeAllConnections(),
  };
  return escapes;
}

/** Runs the probes in a plain worker of this page, and gives the names of those that got out. */
export async function escapesWithoutSandbox(page, escapes) {
  const lines = await page.evaluate(
    ([code, count]) =>
      new Promise((done) => {
        const program = `console.log = (...words) => postMessage(words);\n${code}`;
        const lines = [];
        new Worker(URL.createObjectURL(new Blob([program], { type: "text/javascript" }))).onmessage = ({ data }) =>
          Array.isArray(data) && lines.push(data) === count && done(lines);
      }),
    [escapes.code, PROBE_NAMES.length],
  );
  const gotOut = ([name, verdict]) => (name in NETWORK ? escapes.requested.has(name) : verdict === "is OPEN");
  return lines.filter(gotOut).map(([name]) => name);
}
