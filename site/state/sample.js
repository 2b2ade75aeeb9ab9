/** @import { Inputs } from "../types.js" */
import { DEFAULT_SETTINGS } from "./settings.js";

/** What a first visit shows, with the example tokenizer. @type {Readonly<Inputs>} */
export const SAMPLE = {
  text: `Tokenizers turn text into numbers, and back again.
Drop a tokenizer.json here to try your own.
    total = 1234567 * 3.14
Hello, café, 你好, नमस्ते, مرحبا 🙂`,
  pair: null,
  settings: { ...DEFAULT_SETTINGS, pad_token: "<pad>" },
};

/** @param {Inputs} inputs */
export function isSample({ text, pair, settings }) {
  const sameSettings = JSON.stringify(settings) === JSON.stringify(SAMPLE.settings);
  return text === SAMPLE.text && pair === null && sameSettings;
}
