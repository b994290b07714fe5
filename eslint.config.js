import js from "@eslint/js";
import globals from "globals";

const MARKUP = "Text from sites stays text: build nodes instead.";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: MARKUP },
        { property: "insertAdjacentHTML", message: MARKUP },
      ],
    },
  },
  {
    // The dashboard loads shared/ too, so that may use no extension API.
    files: ["extension/**"],
    ignores: ["extension/shared/**"],
    languageOptions: { globals: { chrome: "readonly" } },
  },
];
