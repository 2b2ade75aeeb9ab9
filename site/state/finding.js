// From the description of a tokenizer to its files, without asking the Hub.

/** @import { Transfer } from "../sources/download.js" */
/** @import { Description, Source } from "../sources/source.js" */
/** @import { Preset, Site } from "../types.js" */
/** @import { Fetcher } from "./loading.js" */
import { exampleSource, presetSource } from "../sources/download.js";
import { linkedHash, vocabularyHash } from "../sources/source.js";
import { catalogue, storedSource } from "./storage/shelf.js";

/**
 * Null if only the user can bring the files.
 * @param {Description} wanted
 * @param {Source[]} atHand Sources in memory, which storage may have had no room for.
 * @param {Promise<Site>} site
 * @returns {Promise<Fetcher | null>}
 */
export async function fetcherFor(wanted, atHand, site) {
  // The files bring their own name and hash; how to read them is for `wanted` to say.
  const { kind, name, hash: _, ...options } = wanted;
  if (kind === "example") return async () => ({ ...(await exampleSource()), ...options });

  const stored = (await catalogue()).tokenizers.map((entry) => entry.description);
  const known = [...atHand, ...stored];
  const same =
    wanted.hash &&
    (known.find((each) => each.hash === wanted.hash) ??
      known.find((each) => linkedHash(each) === wanted.hash));
  const preset =
    !same && kind === "preset" && (await site).presets.find((one) => one.name === name);
  if (preset) return async (transfer) => ({ ...(await fetchPreset(preset, transfer)), ...options });

  const found = same || known.find((each) => isMatch(each, wanted));
  if (!found) return null;
  // Reading starts now, and not when Python is ready for the files.
  const reading = Promise.resolve(atHand.find((each) => each === found) ?? storedSource(found));
  reading.catch(() => {});
  const identity = same ? { kind, name } : { kind: found.kind, name: found.name };
  return async () => ({ ...options, ...identity, hash: found.hash, files: (await reading).files });
}

/**
 * The user's files are known by their content: nearly all are called tokenizer.json.
 * @param {Description} source
 * @param {Description} wanted
 */
export function isMatch(source, wanted) {
  if (wanted.kind !== "files") return source.kind === wanted.kind && source.name === wanted.name;
  return wanted.hash !== undefined && vocabularyHash(source) === vocabularyHash(wanted);
}

/**
 * A preset from the site, or from storage when the site cannot be reached.
 * @param {Preset} preset
 * @param {Transfer} transfer
 */
export async function fetchPreset(preset, transfer) {
  try {
    return await presetSource(preset, transfer);
  } catch (error) {
    const { tokenizers } = await catalogue();
    const wanted = /** @type {const} */ ({ kind: "preset", name: preset.name });
    const stored = tokenizers.find(({ description }) => isMatch(description, wanted));
    if (!stored || transfer.signal.aborted) throw error;
    return storedSource(stored.description);
  }
}
