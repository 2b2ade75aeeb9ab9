// Restores the memory that tokweb/sitebuild/snapshot.py saved.

/**
 * @typedef {object} Snapshot What site.json says of it.
 * @property {string} url
 * @property {number} size Of the download.
 * @property {number} length Once it is gunzipped.
 * @property {number} staticBytes So many are stored as their XOR with what WebAssembly starts with.
 * @property {string} stdlibPath Where it has imported the standard library from.
 * @property {string} wheelPath Where it has imported tokweb from.
 */

/** @typedef {(settings: any) => Promise<any>} CreateModule Makes Pyodide's WebAssembly module. */

const PAGE_BYTES = 2 ** 16;

/**
 * Options for `loadPyodide`. It would wait for the snapshot before it compiles any WebAssembly,
 * so it is handed an empty array, which is filled while the browser compiles.
 * @param {Snapshot} snapshot
 * @param {Promise<Response>} download
 * @param {CreateModule} create
 */
export function restoring({ length, staticBytes }, download, create) {
  const saved = new Uint8Array(length);
  let initial = new Uint32Array();
  /** @type {CreateModule} */
  async function createPyodideModule(settings) {
    settings.preRun.push((/** @type {any} */ { HEAPU32 }) => {
      initial = HEAPU32.slice(0, staticBytes / 4);
    });
    const [module] = await Promise.all([create(settings), gunzip(download, saved)]);
    // The second word of Pyodide's header tells where the memory begins.
    const memory = new Uint32Array(saved.buffer, new DataView(saved.buffer).getUint32(4, true));
    initial.forEach((word, at) => {
      memory[at] = word ^ (memory[at] ?? 0);
    });
    // Pyodide copies the snapshot into its starting heap, and would fail if that were too small.
    while (module.HEAPU8.length < memory.byteLength) module._sbrk(PAGE_BYTES);
    return module;
  }
  return { _loadSnapshot: saved, createPyodideModule };
}

/**
 * @param {Promise<Response>} download
 * @param {Uint8Array} target
 */
async function gunzip(download, target) {
  let filled = 0;
  /** @param {Uint8Array} chunk */
  const write = (chunk) => {
    target.set(chunk, filled);
    filled += chunk.length;
  };
  const content = (await download).body?.pipeThrough(new DecompressionStream("gzip"));
  await content?.pipeTo(new WritableStream({ write }));
  if (filled < target.length) throw new Error("It is shorter than site.json says.");
}
