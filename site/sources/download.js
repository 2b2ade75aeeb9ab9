/** @import { NamedFile, Preset, Source } from "../types.js" */

/** @typedef {{signal: AbortSignal, onProgress: (fraction: number | null) => void}} Transfer */

const EXAMPLE_FILES = ["tokenizer.json", "tokenizer_config.json"];

/**
 * @param {Response} response
 * @param {(received: number) => void} onBytes
 */
export function bodyOf(response, onBytes) {
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      received += chunk.length;
      onBytes(received);
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).blob();
}

/**
 * @param {string} url
 * @param {AbortSignal} [signal]
 */
export async function fetchOwn(url, signal) {
  const response = await fetch(url, { signal }).catch((error) => {
    if (signal?.aborted) throw error;
    throw new Error(`${url} could not be fetched. Are you offline?`);
  });
  if (!response.ok) throw new Error(`${url} could not be fetched (HTTP ${response.status}).`);
  return response;
}

/** @returns {Promise<Source>} */
export async function exampleSource() {
  const files = EXAMPLE_FILES.map(async (name) => {
    return { name, blob: await (await fetchOwn(`example/${name}`)).blob() };
  });
  return { kind: "example", name: "Example", files: await Promise.all(files) };
}

/**
 * @param {Preset} preset
 * @param {Transfer} transfer
 * @returns {Promise<Source>}
 */
export async function presetSource(preset, { signal, onProgress }) {
  const total = preset.files.reduce((sum, file) => sum + file.size, 0);
  /** @type {NamedFile[]} */
  const files = [];
  let done = 0;
  for (const { name, url, size } of preset.files) {
    const response = await fetchOwn(url, signal);
    files.push({ name, blob: await bodyOf(response, (got) => onProgress((done + got) / total)) });
    done += size;
  }
  return { kind: "preset", name: preset.name, files };
}
