import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Build nodes, so that text stays text.",
        })),
      ],
    },
  },
  {
    ignores: ["frontend/clock.js"],
    rules: { "no-restricted-globals": ["error", "requestAnimationFrame"] },
  },
];
