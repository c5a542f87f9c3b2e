// Small helpers for building the page. Text always goes in as text.

/**
 * The one element that a selector names.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {{ new (): T }} [type]
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page has no ${selector}`);
  return /** @type {T} */ (found);
}

/** The page's type size in pixels, which drawings follow. */
export const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message : String(error)).trim();

/**
 * Whether a key goes into a text, and so is no shortcut.
 * @param {KeyboardEvent} event
 */
export function isTyping(event) {
  const [target] = event.composedPath();
  const field = "textarea, input:not([type=range], [type=checkbox], [type=radio])";
  return target instanceof HTMLElement && (target.isContentEditable || target.matches(field));
}

/**
 * Whether a key belongs to the browser, a text or a dialog.
 * @param {KeyboardEvent} event
 */
export const isTaken = (event) =>
  event.ctrlKey || event.metaKey || event.altKey || isTyping(event) || document.querySelector("dialog[open]") !== null;

/** @param {string} selector */
export const buttons = (selector) => [
  .../** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll(selector)),
];

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function create(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * The one element of this markup. It takes no values, so nobody's text can get into it.
 * @param {TemplateStringsArray} markup
 */
export function html([markup]) {
  const { content } = create("template", { innerHTML: markup });
  return /** @type {HTMLElement} */ (document.importNode(content, true).firstElementChild);
}

/**
 * Leaves equal text alone, which spares a layout and keeps a selection.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Marks the one button of a group that has this value.
 * @param {HTMLButtonElement[]} group
 * @param {string} value
 */
export function press(group, value) {
  for (const button of group) button.ariaPressed = String(button.value === value);
}

/** @param {import("./pkg/botyard_race_web.js").Livery} livery */
export function chip({ number, paint, ink, trim }) {
  const element = create("span", { className: "chip" }, String(number));
  for (const [name, colour] of Object.entries({ paint, ink, trim })) element.style.setProperty(`--${name}`, colour);
  return element;
}

/**
 * @param {import("./pkg/botyard_race_web.js").Livery} livery
 * @param {string} name
 */
export const badge = (livery, name) =>
  create("span", { className: "badge", title: name }, chip(livery), create("bdi", {}, name));

/**
 * A table row whose second cell is the one that names somebody.
 * @param {(Node | string)[]} cells
 */
export const row = (cells) =>
  create("tr", {}, ...cells.map((cell, index) => create("td", { className: index === 1 ? "who" : "" }, cell)));

/**
 * Refills an element only when its data has changed.
 * @template T
 * @param {HTMLElement} element
 * @param {T} data
 * @param {(data: T) => (Node | string)[]} build
 */
export function fill(element, data, build) {
  const key = JSON.stringify(data) ?? "";
  if (filledWith.get(element) !== key) element.replaceChildren(...build(data));
  filledWith.set(element, key);
}

/**
 * Leaves a menu alone while it is open.
 * @param {HTMLSelectElement} select
 * @param {[string | number, string][]} options Each value, with its text.
 * @param {string | number | undefined} chosen
 */
export function setOptions(select, options, chosen) {
  if (CSS.supports("selector(:open)") && select.matches(":open")) return;
  fill(select, options, () => options.map(([value, text]) => new Option(text, String(value))));
  if (select.value !== String(chosen)) select.value = String(chosen);
}

/** @type {WeakMap<HTMLElement, string>} */
const filledWith = new WeakMap();

/**
 * Sets a field only when its data has changed, so that what is being typed there stays.
 * @param {HTMLInputElement} field
 * @param {string} value
 */
export function setValue(field, value) {
  if (filledWith.get(field) !== value) field.value = value;
  filledWith.set(field, value);
}
