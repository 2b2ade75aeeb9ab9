// What the user gives a tokenizer: the content, and the settings.

/** @import { Inputs } from "../types.js" */
import { DEFAULT_SETTINGS, settingsFrom } from "./settings.js";

/** @param {unknown} value */
const isString = (value) => typeof value === "string";

const SAMPLE_CONVERSATION = JSON.stringify(
  [
    { role: "system", content: "Answer briefly." },
    { role: "user", content: "What is a token?" },
    { role: "assistant", content: "A piece of text with a number." },
  ],
  null,
  2,
);

/**
 * @typedef {object} ContentField
 * @property {unknown} blank
 * @property {(value: unknown) => boolean} accepts
 * @property {Inputs["mode"]} [mode] The mode that shows it. A link leaves out what is not shown.
 * @property {string} [noun] What it is called, if it holds the user's words.
 * @property {boolean} [held] It is kept aside and not used, so no link carries it.
 * @property {boolean} [json] A link carries it as JSON, and not as plain text.
 */

/**
 * Every input but the settings. Storage, links and Recent go by this table, so a new input needs
 * one line here.
 * @type {Record<string, ContentField>}
 */
export const CONTENT_FIELDS = {
  mode: { blank: "text", accepts: (value) => value === "chat" || value === "data" },
  pair: { blank: null, accepts: isString, mode: "text", noun: "text" },
  held_pair: { blank: "", accepts: isString, mode: "text", noun: "text", held: true },
  text: { blank: "", accepts: isString, mode: "text", noun: "text" },
  generation_prompt: { blank: false, accepts: (value) => value === true, mode: "chat", json: true },
  template: { blank: null, accepts: isString, mode: "chat", noun: "template" },
  held_template: { blank: null, accepts: isString, mode: "chat", held: true },
  conversation: {
    blank: SAMPLE_CONVERSATION,
    accepts: isString,
    mode: "chat",
    noun: "conversation",
  },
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
 * The second text, whether Pair is on or off.
 * @param {Partial<Inputs>} inputs
 */
export function secondText({ pair, held_pair }) {
  return pair ?? held_pair;
}

/**
 * Turning Pair off, by whatever means, puts the second text aside.
 * @param {Inputs} before
 * @param {Partial<Inputs>} changes
 * @returns {Partial<Inputs>}
 */
export function withPairHeld(before, changes) {
  if (changes.pair === undefined) return changes;
  return { held_pair: changes.pair === null ? secondText(before) : "", ...changes };
}

/**
 * The fields of the content that are neither blank nor the sample's.
 * @param {Inputs} inputs
 * @returns {Partial<Inputs>}
 */
export function ownContent(inputs) {
  const own = Object.entries(contentOf(inputs)).filter(([name, value]) => {
    return Boolean(value) && value !== Reflect.get(SAMPLE, name);
  });
  return Object.fromEntries(own);
}

/**
 * The user's own content as one string, to preview and to compare. Empty if there is none.
 * @param {Inputs} inputs
 */
export function ownText(inputs) {
  const { text, conversation, template, ...others } = ownContent(inputs);
  const [plain, chat] = [
    [text, secondText(others)],
    [conversation, template],
  ];
  const parts = inputs.mode === "chat" ? [...chat, ...plain] : [...plain, ...chat];
  return parts.filter((part) => part !== undefined).join("\n");
}

/**
 * Which of the user's content in `own` a change takes the place of, such as "text"; empty if none.
 * @param {Inputs} own
 * @param {Inputs} before
 * @param {Inputs} after
 */
export function lostContent(own, before, after) {
  const lost = Object.entries(ownContent(own)).flatMap(([name, value]) => {
    const kept = [value, Reflect.get(before, name)].includes(Reflect.get(after, name));
    return kept ? [] : (CONTENT_FIELDS[name]?.noun ?? []);
  });
  return [...new Set(lost)].join(" and ");
}

/**
 * The words that a change puts where `own` has none of the user's.
 * @param {Inputs} own
 * @param {Inputs} before
 * @param {Inputs} after
 * @returns {Partial<Inputs>}
 */
export function filledIn(own, before, after) {
  const taken = ownContent(own);
  const filled = Object.entries(ownContent(after)).filter(([name, value]) => {
    return CONTENT_FIELDS[name]?.noun && !(name in taken) && value !== Reflect.get(before, name);
  });
  return Object.fromEntries(filled);
}

/**
 * Whether a chat template of the user's is what runs, and not the tokenizer's.
 * @param {Inputs} inputs
 */
export function usesOwnTemplate({ mode, template }) {
  return mode === "chat" && template !== null;
}

/**
 * A conversation is one row, whatever is set for the text.
 * @param {Inputs} inputs
 */
export function isBatch({ mode, settings }) {
  return mode !== "chat" && settings.batch;
}
