import js from "@eslint/js";

export default [
  { ignores: [".cache/", "dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
      // tsc reports unknown names, and already knows the browser's globals.
      "no-undef": "off",
    },
  },
  {
    // Go calls these functions by name.
    files: ["internal/testenv/browser/page.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
];
