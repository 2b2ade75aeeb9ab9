// A link's fragment, which browsers never send to a server: #v=3&tokenizer=preset:gpt2&text=…&end=1
// Version 2 has no `end`, and version 1 also lacks `SOURCE_FIELDS`, so one reader serves all.

/** @import { Description } from "../sources/source.js" */
/** @import { Workspace } from "./workspace.js" */
import { EXAMPLE, linkedHash } from "../sources/source.js";
import { CONTENT_FIELDS } from "./inputs.js";
import { DEFAULT_SETTINGS, wantsPadding } from "./settings.js";
import { workspaceFrom } from "./workspace.js";

const VERSION = "3";
const READABLE = ["1", "2", VERSION];
/**
 * The last field. Programs that make a link clickable leave out its closing punctuation, which must
 * not be the text's; and a link that lacks this field has been cut short.
 */
const END = "end";
const LONGEST = 200_000;
/** The strings of a tokenizer's description that a link carries beside its kind and name. */
const SOURCE_FIELDS = /** @type {const} */ (["hash", "split"]);
const KINDS = /** @type {const} */ (["preset", "hub", "files"]);
const SHARED_FIELDS = Object.entries(CONTENT_FIELDS).filter(([, { held }]) => !held);

/** @param {Workspace} workspace */
export function writeFragment({ inputs, tokenizer }) {
  const tooLong = new Error("This text is too long for a link. Download the result instead.");
  const fields = new URLSearchParams({ v: VERSION });
  fields.set("tokenizer", `${tokenizer.kind}:${tokenizer.name}`);
  for (const name of SOURCE_FIELDS) {
    // Any tokenizer but the user's own files is found by its name.
    const needed = name !== "hash" || tokenizer.kind === "files";
    const value = name === "hash" ? linkedHash(tokenizer) : tokenizer[name];
    if (needed && value) fields.set(name, value);
  }
  for (const [name, fallback] of Object.entries(DEFAULT_SETTINGS)) {
    const value = Reflect.get(inputs.settings, name);
    // An empty pad token is written too, since a link with none gets the tokenizer's own.
    if (value !== fallback || name === "pad_token") fields.set(name, String(value));
  }
  const content = { ...inputs, template: inputs.template ?? inputs.held_template };
  for (const [name, { blank, json, mode = inputs.mode }] of SHARED_FIELDS) {
    const value = Reflect.get(content, name);
    // The sample conversation is written out, so that the link outlives a change of it.
    if (mode !== inputs.mode || (value === blank && name !== "conversation")) continue;
    const written = json ? JSON.stringify(value) : value;
    if (written.length > LONGEST) throw tooLong;
    fields.set(name, written);
  }
  fields.set(END, "1");
  const fragment = `#${fields}`;
  if (fragment.length > LONGEST) throw tooLong;
  return fragment;
}

/**
 * Null if the fragment is not a share link.
 * @param {string} fragment
 * @returns {{workspace: Workspace, isCutShort: boolean} | null}
 */
export function readFragment(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const version = fields.get("v");
  if (version === null) return null;
  if (!READABLE.includes(version)) {
    throw new Error("This link was made by a newer version of tokweb, and cannot be opened here.");
  }
  const settings = Object.entries(DEFAULT_SETTINGS).map(([name, fallback]) => {
    const written = fields.get(name);
    if (written === null) return [name, fallback];
    if (typeof fallback === "boolean") return [name, written === "true"];
    return [name, fallback === null ? Number.parseFloat(written) : written];
  });
  const content = SHARED_FIELDS.map(([name, { json }]) => {
    const written = fields.get(name);
    return [name, json && written !== null ? parsed(name, written) : written];
  });
  const inputs = {
    ...Object.fromEntries(content),
    // A template is someone else's code, which runs only once the user has agreed.
    template: null,
    held_template: fields.get("template"),
    settings: Object.fromEntries(settings),
  };
  const workspace = workspaceFrom({ inputs, tokenizer: readTokenizer(fields) });
  // Earlier versions left out a pad token that was empty. Filling it in must not change their ids.
  const mayFillIn = version === VERSION || !wantsPadding(workspace.inputs.settings);
  return {
    workspace: { ...workspace, padsAsTokenizer: mayFillIn && !fields.has("pad_token") },
    isCutShort: version === VERSION && !fields.has(END),
  };
}

/**
 * @param {string} name
 * @param {string} written
 */
function parsed(name, written) {
  try {
    return JSON.parse(written);
  } catch {
    throw new Error(`This link is damaged or cut short: its ${name} cannot be read.`);
  }
}

/**
 * @param {URLSearchParams} fields
 * @returns {Description}
 */
function readTokenizer(fields) {
  const [prefix = "example", ...rest] = fields.get("tokenizer")?.split(":") ?? [];
  const given = SOURCE_FIELDS.filter((name) => fields.has(name));
  const details = Object.fromEntries(given.map((name) => [name, fields.get(name)]));
  if (prefix === "example") return { ...EXAMPLE, ...details };
  const kind = KINDS.find((each) => each === prefix) ?? "files";
  return { kind, name: rest.join(":") || prefix, ...details };
}
