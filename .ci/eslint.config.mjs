import js from "@eslint/js";
import globals from "globals";

const readable = {
  "max-len": ["error", 120],
  "max-lines-per-function": ["error", 35],
  complexity: ["error", 14],
};

export default [js.configs.recommended, { languageOptions: { globals: globals.browser }, rules: readable }];
