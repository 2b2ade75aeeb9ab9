// A JavaScript string may hold half of a surrogate pair, which UTF-8 cannot express.

/** @import { Inputs } from "../types.js" */
import { clearNotice, showNotice } from "../panels/messages.js";

const MESSAGE =
  "A lone surrogate in the text was replaced with U+FFFD (�). " +
  "It is not a character, and no tokenizer can encode it.";

/**
 * The changes with each lone surrogate replaced. The user is told of those in a text.
 * @param {Partial<Inputs>} changes
 * @returns {Partial<Inputs>}
 */
export function wellFormed(changes) {
  const broken = Object.entries(changes).filter(([, value]) => {
    return typeof value === "string" && !value.isWellFormed();
  });
  if (broken.length > 0) showNotice("surrogates", MESSAGE);
  else if (changes.text?.includes("\ufffd") === false) clearNotice("surrogates");

  const mended = broken.map(([name, text]) => [name, String(text).toWellFormed()]);
  const { settings } = changes;
  return {
    ...changes,
    ...Object.fromEntries(mended),
    ...(settings && { settings: { ...settings, pad_token: settings.pad_token.toWellFormed() } }),
  };
}
