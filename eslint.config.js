import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { ignores: ["www/**"], languageOptions: { globals: globals.node } },
  {
    files: ["www/**", "tests/page/**", "bench/{import,timeline,speed/frame}.js"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["www/static/studio/runtime.js"], languageOptions: { globals: globals.node } },
  {
    files: ["www/**"],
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
