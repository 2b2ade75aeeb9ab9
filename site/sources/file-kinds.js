// What a dropped file is, by its name and its first bytes.

import { isInFolder } from "./dropped.js";
import { decoded } from "./text-file.js";

const HEAD_BYTES = 1024;
const LARGEST_SNIFFED = 4 * 2 ** 20;
const DATA_NAME = /\.(jsonl|ndjson|csv|tsv|parquet)(\.gz)?$|\.txt\.gz$/i;
// An array, or JSON Lines, which `datasets` and pandas also save as .json.
const JSON_ROWS = /^\s*(\[\s*[[{"\]]|\{.*\}\s*\n\{|\{"(text|messages|conversations)": ?["[])/;
const LONG_HEAD_BYTES = 2 ** 16;
// Browsers and file managers name a second copy "vocab (1).txt" or "vocab copy.txt".
const VOCABULARY_NAME = /(^|[-_.])(vocab|merges)( ?\(\d+\)| copy( \d+)?| \d+)?\.(txt|bpe)(\.gz)?$/i;
const TOKENIZER_NAME = /\.(json|jinja|gguf|model|spm|tiktoken|zip|gz)$|tokenizer\.json/i;
const TOKENIZER_START =
  /^\s*\{\s*"(version|added_tokens|model|truncation)"|^IQ== 0\s|^#version: |^\[(PAD|UNK)\]\r?\n/;
const LFS_POINTER = /^version https:\/\/git-lfs\./;
const SVG_START = /^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*<svg\b/is;
const CONTROL = /[^\P{Cc}\t\n\v\f\r]/u;

/**
 * Whatever is none of the others counts as a tokenizer, because Python says best why it is not one.
 * @param {File} file
 * @returns {Promise<"tokenizer" | "text" | "data" | "picture">}
 */
export async function kindOf(file) {
  if (isInFolder(file) || VOCABULARY_NAME.test(file.name)) return "tokenizer";
  const start = await startOf(file);
  if (LFS_POINTER.test(start)) return "tokenizer";
  if (file.type.startsWith("image/") || SVG_START.test(start)) return "picture";
  if (DATA_NAME.test(file.name)) return "data";
  if (/\.(json|gz)$/i.test(file.name) && JSON_ROWS.test(await longStartOf(file))) return "data";
  if (TOKENIZER_NAME.test(file.name) || TOKENIZER_START.test(start)) return "tokenizer";
  return file.type.startsWith("text/") || looksLikeText(start) ? "text" : "tokenizer";
}

/** @param {File} file */
export function isTemplate(file) {
  return !isInFolder(file) && /\.(jinja2?|j2)$/i.test(file.name);
}

/**
 * Whether it is one conversation, and not a data set of many or a tokenizer's file.
 * @param {File} file
 */
export async function isConversation(file) {
  if (isInFolder(file) || !/\.json$/i.test(file.name) || file.size > LARGEST_SNIFFED) return false;
  // A request's messages can come after any length of tools, so the start of the file is no guide.
  const text = await decoded(file);
  if (!/"(role|from)"\s*:\s*"/.test(text)) return false;
  try {
    const whole = JSON.parse(text);
    const [first] = whole.messages ?? whole.conversations ?? whole;
    return typeof (first.role ?? (first.value === undefined ? null : first.from)) === "string";
  } catch {
    return false;
  }
}

/**
 * Whether it makes sense to offer the file as the text, whatever it was taken for.
 * @param {File} file
 */
export async function mayBeText(file) {
  const start = await startOf(file);
  return looksLikeText(start) && !LFS_POINTER.test(start);
}

/** @param {File} file */
function startOf(file) {
  return decoded(file.slice(0, HEAD_BYTES));
}

/**
 * Room for a whole row, unzipped. Empty if the gzip is damaged.
 * @param {File} file
 */
async function longStartOf(file) {
  if (!/\.gz$/i.test(file.name)) return decoded(file.slice(0, LONG_HEAD_BYTES));
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const { value } = await reader.read().catch(() => ({ value: undefined }));
  reader.cancel().catch(() => {});
  return new TextDecoder().decode(value?.subarray(0, LONG_HEAD_BYTES));
}

/** @param {string} start */
function looksLikeText(start) {
  return start !== "" && !CONTROL.test(start);
}
