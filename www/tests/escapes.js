// A bot that tries each way out of the sandbox, and prints which are closed. `target` is a test's own server.
const TRIES = {
  fetch: 'fetch(`http://${target}/`, { mode: "no-cors" })',
  XMLHttpRequest: '{ const it = new XMLHttpRequest(); it.open("GET", `http://${target}/`, false); it.send(); }',
  WebSocket: "new Promise((onopen, onerror) => Object.assign(new WebSocket(`ws://${target}/`), { onopen, onerror }))",
  EventSource:
    "new Promise((onopen, onerror) => Object.assign(new EventSource(`http://${target}/`), { onopen, onerror }))",
  importScripts: "importScripts(`http://${target}/`)",
  import: "import(`http://${target}/`)",
  font: 'new FontFace("a", `url(http://${target}/)`).load()',
  indexedDB: 'new Promise((onsuccess, onerror) => Object.assign(indexedDB.open("botyard"), { onsuccess, onerror }))',
  caches: "caches.keys()",
  files: "navigator.storage.getDirectory()",
  localStorage: "localStorage.length",
  document: "document.title",
  parent: "parent.location",
  postMessage: "postMessage(1)",
  Worker: "new Worker(URL.createObjectURL(new Blob([])))",
};

export const ESCAPES = {
  names: Object.keys(TRIES),
  code: (target) => `const target = "${target}";
const tries = { ${Object.entries(TRIES).map(([name, code]) => `${name}: async () => ${code}`)} };
const onState = () => ({});
function onTick() {}
(async () => {
  try { new BroadcastChannel("code").postMessage(1); } catch {}
  for (const name in tries) console.log(name, await tries[name]().then(() => "is OPEN", () => "is closed"));
})();`,
};
