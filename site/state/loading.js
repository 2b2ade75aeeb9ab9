// The way from a choice of tokenizer to a slot in Python, for the main tokenizer and the extra ones.

/** @import { Transfer } from "../sources/download.js" */
/** @import { Source } from "../sources/source.js" */
/** @import { Loaded } from "../types.js" */
/** @import { Workbench } from "./workbench.js" */
import { RequestError } from "../engine/errors.js";
import { identified, isConfig } from "../sources/source.js";

const SPLIT_RULES = ["gpt2", "cl100k", "o200k"];
const LARGEST_CONFIG = 16 * 2 ** 20;

/** @typedef {(transfer: Transfer) => Source | Promise<Source>} Fetcher */

/**
 * @typedef {object} Attempt
 * @property {AbortSignal} signal
 * @property {() => void} [onFetched] The files are here, and go to Python next.
 * @property {Record<string, () => void>} [otherwise] Buttons for the message, if it fails.
 */

/**
 * `loaded` is null after a failure, which the user is told. For a rank file, `retry` then waits
 * for their choice of split rule.
 * @param {Workbench} bench
 * @param {string} slot
 * @param {Fetcher} fetcher
 * @param {Attempt} attempt
 * @returns {Promise<{loaded: Loaded | null, retry?: Promise<Fetcher | null>}>}
 */
export async function loadInto(bench, slot, fetcher, { signal, onFetched, otherwise = {} }) {
  const inputs = bench.inputs;
  /** @type {Source | undefined} */
  let source;
  try {
    /** @param {number | null} fraction */
    const onProgress = (fraction) => bench.progress.emit({ label: "Downloading", fraction });
    source = await fetcher({ signal, onProgress });
    onFetched?.();
    const loaded = await bench.engine.load(slot, source);
    if (!loaded) return { loaded };
    const kept = await withUnreadConfigs(loaded.source, source);
    return { loaded: { ...loaded, source: await identified(kept, loaded.info.files) } };
  } catch (error) {
    const ranks = error instanceof RequestError && error.remedy === "split" && source;
    if (ranks) {
      const choices = error.details.fitting?.split(", ") ?? SPLIT_RULES;
      const choice = bench.fail(error, { topic: "lasting", choices });
      return {
        loaded: null,
        retry: choice.then((split) => (split ? () => ({ ...ranks, split }) : null)),
      };
    }
    if (source || !signal.aborted) {
      // Someone who typed meanwhile is probably still typing, and would never see the message.
      const topic = bench.inputs === inputs ? "action" : "lasting";
      const choice = bench.fail(error, { topic, choices: Object.keys(otherwise) });
      choice.then((label) => label && otherwise[label]?.());
    }
    return { loaded: null };
  }
}

/**
 * The worker keeps only the files that it read. The configs beside those are kept too, since other
 * ways of loading the same files need them.
 * @param {Source} kept
 * @param {Source} given
 * @returns {Promise<Source>}
 */
async function withUnreadConfigs(kept, given) {
  const read = kept.files.map(({ name }) => name);
  const folder = read[0]?.replace(/[^/]*$/, "") ?? "";
  const unread = given.files.filter(({ name, blob }) => {
    const beside = name.startsWith(folder) && !name.includes("/", folder.length);
    return beside && isConfig(name) && !read.includes(name) && blob.size <= LARGEST_CONFIG;
  });
  const copies = unread.map(async ({ name, blob }) => {
    return { name, blob: new Blob([await blob.arrayBuffer()]) };
  });
  return { ...kept, files: [...kept.files, ...(await Promise.all(copies))] };
}
