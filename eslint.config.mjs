import js from "@eslint/js";
import globals from "globals";

const asMarkup = ["innerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];
const secureOnly = ["subtle", "randomUUID", "wakeLock", "clipboard", "serviceWorker"];

export default [
  { ignores: ["**/vendor/"] },
  js.configs.recommended,
  {
    // What Safari 15 reads.
    languageOptions: { ecmaVersion: 2021, globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...asMarkup.map((property) => ({ property, message: "Names and chat must stay text." })),
        ...secureOnly.map((property) => ({ property, message: "A LAN address has no such thing." })),
      ],
    },
  },
];
