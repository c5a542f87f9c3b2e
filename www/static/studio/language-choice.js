// The language that this visitor has chosen, and the buttons that choose it.
import { create } from "../dom.js";
import { ALL_LANGUAGES, LANGUAGE_NAMES, languageCalled } from "./language-names.js";

/** @typedef {import("./language-names.js").LanguageName} LanguageName */

const KEY = "botyard-1/language";
/** For a browser that stores nothing. @type {LanguageName | undefined} */
let chosenHere;

export function chosenLanguage() {
  try {
    return chosenHere ?? languageCalled(localStorage.getItem(KEY) ?? "") ?? ALL_LANGUAGES[0];
  } catch {
    return ALL_LANGUAGES[0];
  }
}

/** @param {LanguageName} language */
function choose(language) {
  chosenHere = language;
  try {
    localStorage.setItem(KEY, language);
  } catch {
    // The choice then lasts as long as this page.
  }
}

/** Takes a choice that the address makes, as in `?language=python`, out of it, so that a later one can stand. */
export function takeChoiceFromAddress() {
  const address = new URL(location.href);
  const language = languageCalled(address.searchParams.get("language") || "none");
  if (!language) return;
  choose(language);
  address.searchParams.delete("language");
  history.replaceState(history.state, "", address);
}

/**
 * @param {HTMLElement} group
 * @param {LanguageName[]} offered
 * @param {LanguageName} shown
 * @param {(language: LanguageName) => unknown} mayChange Whether it may, perhaps as a promise.
 * @param {() => void} changed
 */
export function showLanguages(group, offered, shown, mayChange, changed) {
  const button = (/** @type {LanguageName} */ language) =>
    Object.assign(create("button", {}, LANGUAGE_NAMES[language].title), {
      ariaPressed: String(language === shown),
      autofocus: language === shown && Boolean(group.closest("dialog")),
      async onclick() {
        if (language === shown || !(await mayChange(language))) return;
        choose(language);
        changed();
      },
    });
  const hadFocus = group.contains(document.activeElement);
  group.replaceChildren(...offered.map(button));
  if (hadFocus) /** @type {HTMLElement} */ (group.children[offered.indexOf(shown)]).focus();
}
