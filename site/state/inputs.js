// What the user gives a tokenizer: the content, and the settings.

/** @import { Inputs } from "../types.js" */
import { DEFAULT_SETTINGS, settingsFrom } from "./settings.js";

/** @param {unknown} value */
const isString = (value) => typeof value === "string";

/**
 * Every input but the settings. Storage, links and Recent go by this table, so a new input needs
 * one line here. Links carry a field with `json` as JSON, and any other as plain text.
 * @type {Record<string, {blank: unknown, accepts: (value: unknown) => boolean, json?: boolean}>}
 */
export const CONTENT_FIELDS = {
  pair: { blank: null, accepts: isString },
  text: { blank: "", accepts: isString },
};

/**
 * Inputs from a link or from storage. What is missing or malformed is left blank.
 * @param {Record<string, any>} values
 * @returns {Inputs}
 */
export function inputsFrom(values) {
  const content = Object.entries(CONTENT_FIELDS).map(([name, { blank, accepts }]) => {
    return [name, accepts(values[name]) ? values[name] : blank];
  });
  return { ...Object.fromEntries(content), settings: settingsFrom(values.settings ?? {}) };
}

/** What a first visit shows, with the example tokenizer. @type {Readonly<Inputs>} */
export const SAMPLE = inputsFrom({
  text: `Tokenizers turn text into numbers, and back again.
Drop a tokenizer.json here to try your own.
    total = 1234567 * 3.14
Hello, café, 你好, नमस्ते, مرحبا 🙂`,
  settings: { ...DEFAULT_SETTINGS, pad_token: "<pad>" },
});

/**
 * @param {Inputs} inputs
 * @returns {Omit<Inputs, "settings">}
 */
export function contentOf({ settings: _, ...content }) {
  return content;
}

/**
 * The fields of the content that are neither blank nor the sample's.
 * @param {Inputs} inputs
 * @returns {Partial<Inputs>}
 */
export function ownContent(inputs) {
  const own = Object.entries(contentOf(inputs)).filter(([, value]) => {
    return Boolean(value) && value !== SAMPLE.text;
  });
  return Object.fromEntries(own);
}

/**
 * The user's own content as one string, to preview and to compare. Empty if there is none.
 * @param {Inputs} inputs
 */
export function ownText(inputs) {
  const { text, ...others } = ownContent(inputs);
  const parts = [text, ...Object.values(others)].filter((part) => part !== undefined);
  return parts.map((part) => (isString(part) ? part : JSON.stringify(part))).join("\n");
}
