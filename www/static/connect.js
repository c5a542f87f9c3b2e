// The dialog that gives a bot's author the live address and a starter.
import { buttons, find, press, setText } from "./dom.js";
import { download } from "./download.js";

/** @type {Record<string, (file: string) => string>} */
const COMMANDS = {
  py: (file) => `python3 -m venv .venv\n.venv/bin/pip install websockets\n.venv/bin/python ${file}`,
  mjs: (file) => `npm install ws\nnode ${file}`,
};
const languages = buttons("#languages button");
const code = find("#starter-code");
let language = "py";

const releases = find("#connect-releases", HTMLAnchorElement);
if (releases.dataset.repository) releases.href = `${releases.dataset.repository}/releases/latest`;
find("#connect-install").textContent = [
  "python3 -m venv .venv",
  "source .venv/bin/activate   # on Windows: .venv\\Scripts\\activate",
  "pip install THE_FILE.whl",
  "botyard",
].join("\n");

/**
 * @param {"driver" | "agent"} bot What this game calls its programs.
 * @param {import("./session.js").LinkStatus | undefined} status
 * @param {string} path
 */
export async function openConnect(bot, status, path) {
  const port = status?.botPort;
  // On a projector, the address to show is the one that the room can reach.
  const onLoopback = ["127.0.0.1", "[::1]", "localhost"].includes(location.hostname);
  const [host = "localhost", ...others] = onLoopback ? (status?.hosts ?? []) : [location.hostname];
  const address = `ws://${host}:${port}${path}`;
  const alternatives = others.length ? ` This computer also has the addresses ${others.join(", ")}.` : "";
  find("#connect-others").hidden = !status?.hosts.length;
  find("#connect-others").textContent = `Others can watch at http://${host}:${location.port}/${alternatives}`;
  find("#connect-title").textContent = `Connect your ${bot}`;
  find("#connect-alone").hidden = port !== undefined;
  find("#connect-steps").hidden = port === undefined;
  const body = JSON.stringify({ apiKey: "YOUR_KEY", mode: "practice" });
  const asking = `curl http://${host}:${port}/api/matchmaking -d '${body}'`;
  find("#connect-address").textContent = status?.needsKey ? asking : address;
  find("#connect-address").classList.toggle("command", status?.needsKey ?? false);
  find("#connect-how").textContent = status?.needsKey
    ? "This server needs an API key. A program asks for a room, and opens a WebSocket to the roomUrl in the answer:"
    : "A program in any language can play. It opens a WebSocket to:";

  const showStarter = async () => {
    const file = `${bot}.${language}`;
    const source = await fetch(`starters/${file}`)
      .then((response) => response.text())
      .catch(() => "");
    const server = status?.needsKey ? ' --server "ROOM_URL"' : "";
    press(languages, language);
    code.textContent = source.replace(/ws:\/\/localhost:\d+[\w/]*/, address);
    find("#starter-file").textContent = file;
    find("#starter-command").textContent = `${COMMANDS[language](file)} --name "My ${bot}"${server}`;
    find("#starter-download").onclick = () => download(file, code.textContent);
  };
  for (const button of languages) {
    button.onclick = () => {
      language = button.value;
      return showStarter();
    };
  }
  await showStarter();
  find("#connect", HTMLDialogElement).showModal();
}

/** @param {number} count */
export function showConnected(count) {
  setText(find("#connect-count"), count ? `Connected now: ${count}` : "Nothing is connected yet.");
}
