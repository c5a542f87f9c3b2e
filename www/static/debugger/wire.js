// The wire inspector: one bot's last messages, and what was wrong with them.
import { create, fill, find, html, setOptions, setText } from "../dom.js";

const POLL_MS = 400;
const PREVIEW_CHARS = 90;

/**
 * @param {import("./context.js").DebuggerContext} context
 * @returns {import("./tabs.js").Tab}
 */
export function wireTab({ handle, session, words }) {
  const panel = html`
    <div class="wire">
      <p class="hint"></p>
      <div class="title">
        <select aria-label="Bot"></select>
        <label><input type="checkbox" /> Freeze</label>
      </div>
      <h3>Clamped, ignored or late</h3>
      <div class="findings"></div>
      <h3>Last messages, by tick</h3>
      <div class="messages"></div>
    </div>
  `;
  const [bots, freeze] = [find("select", HTMLSelectElement, panel), find("input", HTMLInputElement, panel)];
  const [hint, findings, messages] = [".hint", ".findings", ".messages"].map((it) => find(it, HTMLElement, panel));
  /** @type {number | undefined} */
  let chosen;
  let askedAt = -Infinity;

  bots.onchange = () => ([chosen, freeze.checked, askedAt] = [Number(bots.value), false, -Infinity]);
  session.addEventListener("turn", () => ([chosen, freeze.checked, askedAt] = [undefined, false, -Infinity]));
  // What someone reaches for must stay where it is.
  for (const list of [findings, messages]) list.onpointerdown = list.onkeydown = () => (freeze.checked = true);

  return {
    name: "Wire",
    panel,
    show({ mode }) {
      if (freeze.checked || performance.now() - askedAt < POLL_MS) return;
      askedAt = performance.now();
      if (session.status?.mayControl) handle.act({ inspect: chosen });
      const wire = handle.wirePanel();
      panel.classList.toggle("empty", wire.bots.length === 0);
      setText(hint, advice(Boolean(session.status?.mayControl), wire.bots.length, mode, words.contest));
      setOptions(bots, wire.bots, wire.bots.some(([id]) => id === chosen) ? chosen : wire.bot);
      fill(findings, wire.findings, (rows) => (rows.length ? rows.map(finding) : ["Nothing so far."]));
      fill(messages, wire.messages, (rows) => rows.map(message));
    },
  };
}

/**
 * @param {boolean} mayControl
 * @param {number} bots
 * @param {string} mode
 * @param {string} contest
 */
function advice(mayControl, bots, mode, contest) {
  if (!mayControl) return "Only a page on the bridge's own computer can see the bots' messages.";
  if (bots === 0) return `No connected bot plays in this ${contest}, and house bots use no wire.`;
  return mode === "live" ? "" : "These are the live game's messages.";
}

/** @typedef {import("../pkg/botyard_race_web.js").WireRow} WireRow */

/** @param {[string, string]} note */
const note = ([verdict, why]) => create("p", { className: "note" }, create("b", {}, `${verdict}: `), why);

/** @param {WireRow} row */
const finding = ({ lead, notes, text }) =>
  create("details", {}, create("summary", {}, ...notes.map(note), create("small", {}, lead)), create("code", {}, text));

/** @param {WireRow} row */
function message({ lead, notes, text }) {
  const verdicts = [...new Set(notes.map(([verdict]) => verdict))].join(", ");
  const preview = create("code", {}, text.slice(0, PREVIEW_CHARS));
  const summary = create("summary", {}, create("small", {}, lead), preview, create("b", {}, verdicts));
  return create("details", { className: lead.split(" ")[0] }, summary, ...notes.map(note), create("code", {}, text));
}
