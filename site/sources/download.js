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
 * @param {string} name What the user knows it as. The path matters only if the host is at fault.
 * @param {{signal?: AbortSignal, onBytes?: (received: number) => void}} [options]
 */
export async function fetchOwn(url, name, { signal, onBytes = () => {} } = {}) {
  const failure = `${name} could not be downloaded`;
  /** @type {(error: unknown) => never} */
  const brokeOff = (error) => {
    throw signal?.aborted ? error : new Error(`${failure}. Are you offline?`);
  };
  const response = await fetch(url, { signal }).catch(brokeOff);
  if (response.status === 404) {
    throw new Error(`${failure}: this site was published without ${url} (HTTP 404).`);
  }
  if (!response.ok) throw new Error(`${failure} (HTTP ${response.status}).`);
  return bodyOf(response, onBytes).catch(brokeOff);
}

/** @returns {Promise<Source>} */
export async function exampleSource() {
  const files = EXAMPLE_FILES.map(async (name) => {
    return { name, blob: await fetchOwn(`example/${name}`, "The example") };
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
      const onBytes = (/** @type {number} */ got) => onProgress((done + got) / total);
      const part = await fetchOwn(url, preset.name, { signal, onBytes });
      parts.push(part);
      done += part.size;
    }
    files.push({ name: file.name, blob: new Blob(parts) });
  }
  return { kind: "preset", name: preset.name, files };
}
