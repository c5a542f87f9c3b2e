import js from "@eslint/js";
import globals from "globals";

// `make lint` runs ESLint from the top of the repository, so that it reaches the starters too.
export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { ignores: ["www/static/**"], languageOptions: { globals: globals.node } },
  {
    files: ["www/static/**", "www/tests/**", "www/bench/{import,python,timeline,speed-frame}.js"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["www/static/studio/runtime.js"], languageOptions: { globals: globals.node } },
  {
    files: ["www/static/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Bots' text must stay text.",
        })),
      ],
    },
  },
];
