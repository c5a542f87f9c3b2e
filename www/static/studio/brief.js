// A lesson's explanation, its hints and its worked solution.
import { create, find, html } from "../dom.js";
import { prose } from "./prose.js";

export const brief = html`
  <details id="brief" open>
    <summary><h2></h2></summary>
    <div class="prose" tabindex="0" role="group" aria-label="Explanation"></div>
  </details>
`;

/**
 * @param {import("./lesson.js").Lesson} lesson
 * @param {(code: string) => void} useSolution
 */
export function showBrief({ title, text, hints, solution }, useSolution) {
  const fold = (/** @type {string} */ name, /** @type {(Node | string)[]} */ content) =>
    create("details", { name: "help" }, create("summary", {}, name), ...content);
  const help = hints.map((hint, index) => fold(hints.length > 1 ? `Hint ${index + 1}` : "Hint", prose(hint)));
  if (solution) {
    const use = Object.assign(create("button", {}, "Put it in the editor"), {
      onclick: () => useSolution(solution.code),
    });
    help.push(fold("Solution", [...prose(solution.text), use]));
  }
  const body = find(".prose", HTMLElement, brief);
  find("h2", HTMLElement, brief).textContent = title;
  body.replaceChildren(...prose(text), create("div", { className: "help" }, ...help));
  // The diagram floats beside the text, wherever the file has it.
  body.prepend(body.querySelector(":scope > img") ?? "");
  body.hidden = !text && help.length === 0;
  body.scrollTop = 0;
}
