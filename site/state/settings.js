/** @import { Settings } from "../types.js" */

/** @type {Readonly<Settings>} */
export const DEFAULT_SETTINGS = {
  special_tokens: true,
  batch: false,
  lowercase: false,
  pad_to: null,
  pad_longest: false,
  pad_multiple: null,
  pad_side: "right",
  pad_token: "",
  max_length: null,
  stride: null,
  truncate_side: "right",
  strategy: "longest_first",
  reader: "file",
};

/** @type {Record<string, unknown[]>} */
const CHOICES = {
  pad_side: ["left", "right"],
  truncate_side: ["left", "right"],
  strategy: ["longest_first", "only_first", "only_second"],
  reader: ["file", "transformers"],
};

/** @param {Settings} settings */
export function wantsPadding({ pad_to, pad_longest, pad_multiple }) {
  return pad_to !== null || pad_longest || pad_multiple !== null;
}

/**
 * Settings from a link or from storage. What is missing or malformed takes its default.
 * @param {Record<string, unknown>} values
 */
export function settingsFrom(values) {
  const entries = Object.entries(DEFAULT_SETTINGS).map(([name, fallback]) => {
    const value = values[name];
    const typed = fallback === null ? Number.isFinite(value) : typeof value === typeof fallback;
    return [name, typed && (CHOICES[name]?.includes(value) ?? true) ? value : fallback];
  });
  return /** @type {Settings} */ (Object.fromEntries(entries));
}
