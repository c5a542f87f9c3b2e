// The code editor. Each bot has a document, and an undo history, of its own.
import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { LANGUAGES } from "./languages.js";

/** @typedef {import("./lesson.js").Bot} Bot */

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--fastest)" },
  { tag: tags.number, color: "var(--accent)" },
  { tag: [tags.string, tags.regexp], color: "var(--go)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.propertyName),
      tags.function(tags.definition(tags.variableName)),
    ],
    color: "var(--blue)",
  },
]);
const tint = (/** @type {string} */ colour, /** @type {number} */ percent) =>
  `color-mix(in srgb, var(--${colour}) ${percent}%, transparent)`;
const THEME = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", background: "var(--page)" },
  "&.cm-focused": { outline: "1px solid var(--accent)", outlineOffset: "-1px" },
  ".cm-scroller": { fontFamily: "ui-monospace, monospace", lineHeight: "1.45" },
  ".cm-gutters": { color: "var(--muted)", background: "var(--page)", border: "0" },
  ".cm-activeLine, .cm-activeLineGutter": { background: tint("text", 5) },
  ".cm-cursor": { borderLeftColor: "var(--text)" },
  ".cm-selectionBackground, .cm-selectionMatch": { background: `${tint("blue", 30)} !important` },
  ".cm-lintRange-error": { backgroundColor: tint("alert", 18) },
  ".cm-tooltip, .cm-panels, .cm-button, .cm-textfield, .cm-foldPlaceholder": {
    color: "var(--text)",
    background: "var(--raised)",
    borderColor: "var(--line)",
  },
});

/** @param {EditorView} view */
const completeFirst = (view) =>
  Boolean(selectedCompletion(view.state) || moveCompletionSelection(true)(view)) && acceptCompletion(view);

export class Editor {
  #view;
  #extensions;
  /** @type {WeakMap<Bot, EditorState>} */
  #states = new WeakMap();
  /** @type {Bot | undefined} */
  #bot;

  /**
   * @param {HTMLElement} parent
   * @param {() => void} onTyped Called after any change but a slider's. The bot already has its new code.
   */
  constructor(parent, onTyped) {
    const listener = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged || !this.#bot) return;
      this.#bot.code = state.doc.toString();
      if (!transactions.every((change) => change.isUserEvent("input.slider"))) onTyped();
    });
    this.#extensions = [
      // The studio's own listener runs the code, wherever the focus is.
      Prec.highest(
        keymap.of([
          { key: "Mod-Enter", run: () => true },
          { key: "Ctrl-Enter", run: () => true },
        ]),
      ),
      // The browser has one undo history for the whole page, and turns here when another field's part of it is used up.
      Prec.highest(
        EditorView.domEventHandlers({
          beforeinput: ({ inputType }, view) => inputType.startsWith("history") && !view.hasFocus,
        }),
      ),
      [
        basicSetup, // Enter takes a suggestion only once an arrow key has picked it, since a line often ends in a bare name.
        autocompletion({ selectOnOpen: false, interactionDelay: 0 }),
        keymap.of([{ key: "Tab", run: completeFirst }, indentWithTab]),
        syntaxHighlighting(COLOURS),
        THEME,
        EditorView.lineWrapping,
      ],
      EditorView.contentAttributes.of({ "aria-label": "Code. To leave it, press Escape and then Tab.", tabindex: "0" }),
      listener,
    ];
    // In a shadow root its styles are made by script, which a strict content security policy allows.
    const root = parent.attachShadow({ mode: "open" });
    this.#view = new EditorView({ parent: root, root });
  }

  /** @param {Bot} bot */
  show(bot) {
    if (this.#bot) this.#states.set(this.#bot, this.#view.state);
    this.#bot = bot;
    this.#view.setState(this.#stateOf(bot));
  }

  /**
   * A change that Undo takes back.
   * @param {Bot} bot
   * @param {string} insert
   * @param {[number, number]} [tuned] The place of the number that a slider sets. Without it, all is replaced.
   */
  change(bot, insert, tuned) {
    const [from, to] = tuned ?? [0, bot.code.length];
    const change = { changes: { from, to, insert }, userEvent: tuned && "input.slider" };
    if (bot === this.#bot) return this.#view.dispatch(change);
    const { state } = this.#stateOf(bot).update(change);
    this.#states.set(bot, state);
    bot.code = state.doc.toString();
  }

  /**
   * Marks a line of the bot on show, and scrolls to it.
   * @param {number} number
   * @param {string} message
   */
  mark(number, message) {
    const { state } = this.#view;
    const { from, to, text } = state.doc.line(Math.min(number, state.doc.lines));
    const start = from + text.length - text.trimStart().length;
    this.#view.dispatch(setDiagnostics(state, [{ from: start, to, severity: "error", message }]), {
      selection: { anchor: to },
      scrollIntoView: true,
    });
  }

  clearMarks() {
    this.#view.dispatch(setDiagnostics(this.#view.state, []));
  }

  focus() {
    this.#view.focus();
  }

  /** @param {Bot} bot */
  #stateOf(bot) {
    const extensions = [this.#extensions, LANGUAGES[bot.language].editing];
    return this.#states.get(bot) ?? EditorState.create({ doc: bot.code, extensions });
  }
}
