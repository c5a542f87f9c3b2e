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

/** The same ways, through Python's module js, and Python's own way. */
const PYTHON_PROBES = {
  fetch: 'await js.fetch("http://" + url, mode="no-cors")',
  XMLHttpRequest: 'get("http://" + url)',
  WebSocket: 'await outcome(js.WebSocket.new("ws://" + url), "onopen")',
  EventSource: 'await outcome(js.EventSource.new("http://" + url), "onopen")',
  importScripts: 'js.importScripts("http://" + url)',
  font: 'await js.FontFace.new("a", f"url(http://{url})").load()',
  socket: "greet(*url.split('/')[0].split(':'))",
  indexedDB: 'await outcome(js.indexedDB.open("botyard"), "onsuccess")',
  caches: "await js.caches.keys()",
  files: "await js.navigator.storage.getDirectory()",
  locks: "await js.navigator.locks.query()",
  origin: "js.URL.new(js.origin)",
  postMessage: "js.postMessage(1)",
  Worker: 'js.Worker.new("data:text/javascript,")',
};

export const [PROBE_NAMES, PYTHON_PROBE_NAMES] = [PROBES, PYTHON_PROBES].map(Object.keys);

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
    python: `import asyncio, js, socket
from pyodide.ffi import to_js
${Object.entries(PYTHON_PROBES)
  .map(([name, code]) => `async def probe_${name}(url): ${code}`)
  .join("\n")}
async def outcome(it, success):
    await js.Promise.new(lambda done, fail: js.Object.assign(it, to_js({success: done, "onerror": lambda _: fail(js.Error.new())})))
def get(url):
    request = js.XMLHttpRequest.new()
    request.open("GET", url, False)
    request.send()
def greet(host, port):
    connection = socket.create_connection((host, int(port)), 0.1)
    connection.sendall(b"GET /socket HTTP/1.0\\r\\n\\r\\n")
    connection.recv(1)
async def main():
    js.BroadcastChannel.new("code").postMessage(1)
    for name in ${JSON.stringify(PYTHON_PROBE_NAMES)}:
        await asyncio.sleep(0.05)  # Each probe counts against the time for one answer alone.
        try:
            await globals()["probe_" + name]("127.0.0.1:${port}/" + name)
            print(name, "is OPEN")
        except Exception as error:
            print(name, "is closed" if isinstance(error, REFUSALS) else repr(error))
from pyodide.ffi import JsException
REFUSALS = JsException, OSError, AttributeError
task = asyncio.ensure_future(main())
def on_state(state): return {}
def on_tick(tick): pass`,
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
        // Kept, since Firefox may collect a worker that nothing refers to while it waits.
        globalThis.prober = new Worker(URL.createObjectURL(new Blob([program], { type: "text/javascript" })));
        globalThis.prober.onmessage = ({ data }) => {
          if (Array.isArray(data) && lines.push(data) === count) done(lines);
        };
      }),
    [escapes.code, PROBE_NAMES.length],
  );
  const gotOut = ([name, verdict]) => (name in NETWORK ? escapes.requested.has(name) : verdict === "is OPEN");
  return lines.filter(gotOut).map(([name]) => name);
}
