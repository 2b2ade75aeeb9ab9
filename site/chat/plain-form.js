// The conversation is kept as JSON text, which Python reads in many forms. The messages editor
// knows only the plain one: a list of messages, alone or beside the keys below. Anything else goes
// to tokweb/page/plain_form.py.

const PLAIN_KEYS = ["messages", "tools", "chat_template_kwargs", "add_generation_prompt"];

/** @typedef {{role: string} & Record<string, any>} Message */

/**
 * @typedef {object} Parsed
 * @property {any} whole Change it in place, then pass it to `written`.
 * @property {Message[] | null} messages Part of `whole`; null if that is not in the plain form.
 */

/** @type {((source: string) => unknown) | undefined} */
const rawJSON = Reflect.get(JSON, "rawJSON");

/**
 * A template writes 1.0 and 1 differently, so numbers keep their spelling where the browser can.
 * @param {string} _key
 * @param {unknown} value
 * @param {{source: string}} [context]
 */
function asSpelled(_key, value, context) {
  return typeof value === "number" && rawJSON && context ? rawJSON(context.source) : value;
}

/** A string of valid JSON, and the colon after it if it is a key. */
const STRING = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;

/**
 * JavaScript moves keys such as "2024" to the front of an object and sorts them, where a template
 * writes keys in their order. So while the JSON is parsed, such a key has one more leading space.
 * @param {string} json
 * @param {(key: string) => string} change
 */
function withNumericKeys(json, change) {
  return json.replace(STRING, (match, string, colon) => {
    const key = colon ? JSON.parse(string) : "";
    return /^ *\d+$/.test(key) ? JSON.stringify(change(key)) + colon : match;
  });
}

/**
 * @param {string} text
 * @returns {Parsed}
 */
export function parsed(text) {
  let whole;
  try {
    // Strings are told from the rest only in valid JSON, so the text is checked first.
    JSON.parse(text);
    const spaced = withNumericKeys(text, (key) => ` ${key}`);
    whole = JSON.parse(spaced, asSpelled);
  } catch {
    return { whole: null, messages: null };
  }
  const list = Array.isArray(whole) ? whole : whole?.messages;
  const isPlain =
    Array.isArray(list) &&
    list.every((each) => typeof each?.role === "string") &&
    (list === whole || Object.keys(whole).every((key) => PLAIN_KEYS.includes(key)));
  return { whole, messages: isPlain ? list : null };
}

/** @param {Parsed} conversation */
export function written({ whole }) {
  return withNumericKeys(JSON.stringify(whole, null, 2), (key) => key.slice(1));
}
