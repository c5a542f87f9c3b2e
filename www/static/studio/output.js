// The console under the editor: what bots print, and why they stopped.
import { create, html } from "../dom.js";

const KEPT_LINES = 200;

export const output = html`<div id="output" role="log" aria-label="Console" aria-live="off" tabindex="0"></div>`;

/**
 * @param {[string, string][]} lines Each with its level: `log`, `warn` or `note`.
 * @param {string} [who]
 */
export function print(lines, who) {
  const atEnd = output.scrollHeight - output.scrollTop - output.clientHeight < 30;
  output.append(...lines.map(([className, text]) => create("p", { className }, who ? `${who}: ${text}` : text)));
  while (output.childElementCount > KEPT_LINES) output.firstElementChild?.remove();
  if (atEnd) output.scrollTop = output.scrollHeight;
}
