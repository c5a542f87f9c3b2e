// CodeMirror and marked, which the build copies into ../editor. libraries.d.ts has their types.
export { basicSetup } from "../editor/codemirror.js";
export { indentWithTab } from "../editor/codemirror__commands.js";
export { javascript, javascriptLanguage } from "../editor/codemirror__lang-javascript.js";
export { HighlightStyle, syntaxHighlighting } from "../editor/codemirror__language.js";
export { setDiagnostics } from "../editor/codemirror__lint.js";
export { EditorState, Prec } from "../editor/codemirror__state.js";
export { EditorView, keymap } from "../editor/codemirror__view.js";
export { tags } from "../editor/lezer__highlight.js";
export { Lexer } from "../editor/marked.js";
