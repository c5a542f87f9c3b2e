// What the languages are called: on the page, and on a lesson's code blocks. The first is the default.

export const LANGUAGE_NAMES = {
  js: { title: "JavaScript", fences: ["js", "javascript", ""] },
  python: { title: "Python", fences: ["python", "py", "python3"] },
};

/** @typedef {keyof typeof LANGUAGE_NAMES} LanguageName */

export const ALL_LANGUAGES = /** @type {LanguageName[]} */ (Object.keys(LANGUAGE_NAMES));

/** @param {string} word In any letter case. */
export const languageCalled = (word) =>
  ALL_LANGUAGES.find((name) => LANGUAGE_NAMES[name].fences.includes(word.trim().toLowerCase()));
