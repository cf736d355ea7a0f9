const browser = [
  "AbortController",
  "AbortSignal",
  "DOMParser",
  "File",
  "FormData",
  "URL",
  "URLSearchParams",
  "XMLHttpRequest",
  "Intl",
  "MutationObserver",
  "ResizeObserver",
  "getComputedStyle",
  "localStorage",
  "navigator",
  "requestAnimationFrame",
  "sessionStorage",
  "clearTimeout",
  "document",
  "fetch",
  "matchMedia",
  "setTimeout",
  "window",
];
const desk = ["$", "__", "erpnext_chatbot", "frappe"];
const html_sinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["**/dist/"] },
  {
    languageOptions: {
      globals: Object.fromEntries([...browser, ...desk].map((name) => [name, "readonly"])),
    },
    rules: {
      eqeqeq: "error",
      "no-const-assign": "error",
      "no-dupe-class-members": "error",
      "no-dupe-keys": "error",
      "no-empty": "error",
      "no-eval": "error",
      "no-fallthrough": "error",
      "no-undef": "error",
      "no-unreachable": "error",
      "no-unused-vars": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...html_sinks.map((property) => ({
          property,
          message: "Build elements with el(), so that text stays text.",
        })),
      ],
    },
  },
];
