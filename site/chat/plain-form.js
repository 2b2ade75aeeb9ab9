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

/**
 * @param {string} text
 * @returns {Parsed}
 */
export function parsed(text) {
  let whole;
  try {
    whole = JSON.parse(text, asSpelled);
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
  return JSON.stringify(whole, null, 2);
}
