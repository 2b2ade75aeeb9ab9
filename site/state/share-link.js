// A link's fragment, which browsers never send to a server: #v=1&tokenizer=preset:gpt2&text=…

/** @import { Inputs, Source } from "../types.js" */
import { DEFAULT_SETTINGS, settingsFrom } from "./settings.js";

const VERSION = "1";
const LONGEST = 200_000;

/** @typedef {{inputs: Inputs, tokenizer: {kind: string, name: string}}} Shared */

/**
 * @param {Inputs} inputs
 * @param {Source} source
 */
export function writeFragment({ text, pair, settings }, source) {
  const tooLong = new Error("This text is too long for a link. Download the result instead.");
  if (text.length + (pair?.length ?? 0) > LONGEST) throw tooLong;
  const fields = new URLSearchParams({ v: VERSION, tokenizer: `${source.kind}:${source.name}` });
  for (const [name, fallback] of Object.entries(DEFAULT_SETTINGS)) {
    const value = settings[/** @type {keyof typeof settings} */ (name)];
    if (value !== fallback) fields.set(name, String(value));
  }
  if (pair !== null) fields.set("pair", pair);
  fields.set("text", text);
  const fragment = `#${fields}`;
  if (fragment.length > LONGEST) throw tooLong;
  return fragment;
}

/**
 * Null if the fragment is not a share link.
 * @param {string} fragment
 * @returns {Shared | null}
 */
export function readFragment(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  if (!fields.has("v")) return null;
  if (fields.get("v") !== VERSION) {
    throw new Error("This link was made by a newer version of tokweb, and cannot be opened here.");
  }
  const values = Object.entries(DEFAULT_SETTINGS).map(([name, fallback]) => {
    const written = fields.get(name);
    if (written === null) return [name, fallback];
    if (typeof fallback === "boolean") return [name, written === "true"];
    return [name, fallback === null ? Number.parseFloat(written) : written];
  });
  const [kind = "", ...name] = (fields.get("tokenizer") ?? "example").split(":");
  return {
    inputs: {
      text: fields.get("text") ?? "",
      pair: fields.get("pair"),
      settings: settingsFrom(Object.fromEntries(values)),
    },
    tokenizer: { kind, name: name.join(":") },
  };
}
