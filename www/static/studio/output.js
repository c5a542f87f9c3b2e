// The console under the editor: what bots print, and why they stopped.
import { create, html } from "../dom.js";

const KEPT_LINES = 200;

export const output = html`<div id="output" role="log" aria-label="Console" aria-live="off" tabindex="0"></div>`;

/** Each bot's last line. @type {Map<string | undefined, { key: string, count: number, element: HTMLElement }>} */
const lastLines = new Map();

/**
 * A line that a bot repeats is counted, and not printed again.
 * @param {import("../bot-relay.js").LogLine[]} lines Their levels are `log`, `warn` and `note`.
 * @param {string} [who]
 */
export function print(lines, who) {
  const atEnd = output.scrollHeight - output.scrollTop - output.clientHeight < 30;
  for (const [className, text, times] of lines) {
    const [key, last] = [`${className} ${text}`, lastLines.get(who)];
    const line =
      last?.key === key && last.element.parentNode
        ? last
        : { key, count: 0, element: output.appendChild(create("p", { className })) };
    line.count += times;
    const count = line.count > 1 ? [" ", create("small", {}, `×${line.count}`)] : [];
    line.element.replaceChildren(who ? `${who}: ${text}` : text, ...count);
    lastLines.set(who, line);
  }
  while (output.childElementCount > KEPT_LINES) output.firstElementChild?.remove();
  if (atEnd) output.scrollTop = output.scrollHeight;
}
