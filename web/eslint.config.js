import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["page/**"],
    languageOptions: { globals: globals.browser },
    // Each of these would read text as markup.
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["tests/**", "measure.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
