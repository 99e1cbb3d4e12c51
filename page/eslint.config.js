import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["src/vendor"] },
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  // Tests hand functions to the browser, and so use its names too.
  { files: ["tests/**", "bench.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
