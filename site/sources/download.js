/** @import { Preset } from "../types.js" */
/** @import { NamedFile, Source } from "./source.js" */
import { EXAMPLE } from "./source.js";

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
  if (response.status === 404) {
    throw new Error(`${url} is missing from this site (HTTP 404). It was not published whole.`);
  }
  if (!response.ok) throw new Error(`${url} could not be fetched (HTTP ${response.status}).`);
  return response;
}

/** @returns {Promise<Source>} */
export async function exampleSource() {
  const files = EXAMPLE_FILES.map(async (name) => {
    return { name, blob: await (await fetchOwn(`example/${name}`)).blob() };
  });
  return { ...EXAMPLE, files: await Promise.all(files) };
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
  for (const file of preset.files) {
    const parts = [];
    for (const url of "parts" in file ? file.parts : [file.url]) {
      const part = await bodyOf(await fetchOwn(url, signal), (got) =>
        onProgress((done + got) / total),
      );
      parts.push(part);
      done += part.size;
    }
    files.push({ name: file.name, blob: new Blob(parts) });
  }
  return { kind: "preset", name: preset.name, files };
}
