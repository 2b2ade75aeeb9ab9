// The only requests that leave the site. They carry a model's name, and nothing else.

/** @import { NamedFile, Source } from "../types.js" */
/** @import { Transfer } from "./download.js" */
import { bodyOf } from "./download.js";

const LARGEST_FILE = 256 * 2 ** 20;
const NAME = /^(\w[\w.-]*(?:\/\w[\w.-]*)?)(?:@(\w[\w./-]*))?$/;
const CONFIGS = ["tokenizer_config.json", "special_tokens_map.json"];
// In the order of preference. A form's first file tells whether the model has it.
const FORMS = [
  ["tokenizer.json"],
  ["tokenizer/tokenizer.json"],
  ["tokenizer.model"],
  ["spiece.model"],
  ["sentencepiece.bpe.model"],
  ["vocab.json", "merges.txt", "added_tokens.json"],
  ["vocab.txt", "added_tokens.json"],
];

/**
 * @param {string} hub
 * @param {string} typed `owner/model`, `owner/model@revision`, or the address of a model's page.
 * @param {Transfer} transfer
 * @returns {Promise<Source>}
 */
export async function hubSource(hub, typed, transfer) {
  const name = typed
    .trim()
    .replace(/^(?:https?:\/\/)?(?:huggingface|hf)\.co\/([^/]+(?:\/[^/?#]+)?).*$/, "$1");
  const [, repo, revision = "main"] = NAME.exec(name) ?? [];
  if (!repo) {
    throw new Error(`“${typed}” is not a Hub name. Write it like openai-community/gpt2.`);
  }
  const folder = `${hub}/${repo}/resolve/${encodeURIComponent(revision)}/`;
  for (const [first = "", ...others] of FORMS) {
    const found = await hubFile(folder, first, name, transfer);
    if (!found) continue;
    const configs = CONFIGS.map((config) => first.replace(/[^/]+$/, config));
    const unwatched = { ...transfer, onProgress: () => {} };
    const rest = [...others, ...configs].map((path) => hubFile(folder, path, name, unwatched));
    const files = [found, ...(await Promise.all(rest))].filter((file) => file !== null);
    return { kind: "hub", name, files };
  }
  throw new Error(`${name} was not found on the Hub, or has no tokenizer file. Check the name.`);
}

/**
 * Null if the model has no such file.
 * @param {string} folder
 * @param {string} path
 * @param {string} name
 * @param {Transfer} transfer
 * @returns {Promise<NamedFile | null>}
 */
async function hubFile(folder, path, name, { signal, onProgress }) {
  /** @param {unknown} error */
  const unreachable = (error) => {
    if (signal.aborted) throw error;
    throw new Error(`The Hub could not be reached to fetch ${name}. Are you offline?`);
  };
  /** @type {RequestInit} */
  const anonymous = { signal, credentials: "omit", referrerPolicy: "no-referrer" };
  const response = await fetch(folder + path, anonymous).catch(unreachable);
  const code = response.headers.get("X-Error-Code") ?? "";
  if (response.status === 404 && (code === "" || code === "EntryNotFound")) return null;
  if (!response.ok) throw new Error(refusal(response.status, code, name));
  const size = Number(response.headers.get("Content-Length"));
  if (size > LARGEST_FILE) {
    await response.body?.cancel();
    throw new Error(`${path} of ${name} is over the limit of 256 MB.`);
  }
  const body = bodyOf(response, (got) => onProgress(got <= size ? got / size : null));
  return { name: path, blob: await body.catch(unreachable) };
}

/**
 * @param {number} status
 * @param {string} code
 * @param {string} name
 */
function refusal(status, code, name) {
  const byHand = "download its tokenizer.json while signed in, and drop it here";
  if (code === "GatedRepo" || status === 403) {
    return `${name} is gated. Accept its terms on the Hub, ${byHand}.`;
  }
  if (code === "RevisionNotFound") return `${name} was not found: the model has no such revision.`;
  if (status === 401 || status === 404) {
    return `${name} was not found on the Hub. Check the name. If it is private or gated, ${byHand}.`;
  }
  return `The Hub answered HTTP ${status} for ${name}. Try again later.`;
}
