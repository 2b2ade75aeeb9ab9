// The conversation is kept as JSON text, which Python reads in many forms. The messages editor
// knows only the plain one: a list of messages, alone or under "messages".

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
  // Python makes a message of either of these keys, which the editor would not show.
  const hidden = whole?.system || whole?.instructions;
  const plain = Array.isArray(list) && list.every((each) => typeof each?.role === "string");
  return { whole, messages: plain && !hidden ? list : null };
}

/** @param {Parsed} conversation */
export function written({ whole }) {
  return JSON.stringify(whole, null, 2);
}
