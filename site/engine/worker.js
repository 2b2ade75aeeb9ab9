// Starts Python, installs tokweb's wheel, and passes each request to its handler.

/** @import { NamedFile, Site } from "../types.js" */
/** @import { Call, Message } from "./messages.js" */

const ROOT = new URL("../", import.meta.url);
const KEEP_WHOLE_UP_TO = 64 * 2 ** 20;
const KEEP_AT_MOST = 300 * 2 ** 20;

const GLUE = `
from tokweb.page.handler import handle
from tokweb.page.lazy_file import lazy_file
from tokweb.page.session import Session

session = Session(progress)

def opened(file):
    return lazy_file(int(file.size), lambda at, buffer: file.read(at, len(buffer)).assign_to(buffer))

def answer(request, files):
    return handle(session, request, {file.name: opened(file) for file in files})

answer
`;

/** @param {Message} message */
function post(message) {
  self.postMessage(message);
}

/**
 * @param {string} label
 * @param {number | null} fraction
 */
function progress(label, fraction) {
  post({ type: "progress", label, fraction });
}

/** @param {string} path */
async function fetched(path) {
  const response = await fetch(new URL(path, ROOT));
  if (!response.ok) throw new Error(`${path} could not be fetched (HTTP ${response.status}).`);
  return response;
}

/**
 * Pyodide reports no progress, so count the bytes of its downloads from the side.
 * @param {Record<string, number>} sizes
 */
function watchDownloads(sizes) {
  const large = Object.entries(sizes).filter(([name]) => /\.(wasm|zip)$/.test(name));
  const total = large.reduce((sum, [, size]) => sum + size, 0);
  const plainFetch = self.fetch;
  let received = 0;
  /** @param {Uint8Array} chunk */
  const write = (chunk) => {
    received += chunk.length;
    if (received < total) progress("Downloading Python", received / total);
    else progress("Starting Python", null);
  };
  self.fetch = async (resource, options) => {
    const response = await plainFetch(resource, options);
    if (large.some(([name]) => response.url.endsWith(name))) {
      const counting = response.clone().body?.pipeTo(new WritableStream({ write }));
      // Pyodide reports a failed download itself.
      counting?.catch(() => {});
    }
    return response;
  };
}

async function start() {
  /** @type {Site} */
  const site = await (await fetched("site.json")).json();
  const indexURL = new URL(site.pyodide.path, ROOT).href;
  const stdLibURL = new URL(site.pyodide.stdlib, ROOT).href;
  watchDownloads(site.pyodide.files);
  const [pyodide, micropip, wheel] = await Promise.all([
    import(`${indexURL}pyodide.mjs`).then(({ loadPyodide }) =>
      loadPyodide({ indexURL, stdLibURL }),
    ),
    fetched(site.micropip).then((response) => response.arrayBuffer()),
    fetched(site.wheel).then((response) => response.arrayBuffer()),
  ]);
  progress("Installing tokweb", null);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(micropip, "wheel", { extractDir });
  const wheelPath = `/tmp/${site.wheel.split("/").pop()}`;
  pyodide.FS.writeFile(wheelPath, new Uint8Array(wheel));
  await pyodide.pyimport("micropip").install.callKwargs(`emfs:${wheelPath}`, { deps: false });
  pyodide.globals.set("progress", progress);
  return { pyodide, answer: pyodide.runPython(GLUE) };
}

/** A file that Python reads in slices, so that a model's weights are never touched. */
class SlicedFile {
  reach = 0;

  /** @param {NamedFile} file */
  constructor({ name, blob }) {
    this.name = name;
    this.blob = blob;
    this.size = blob.size;
  }

  /**
   * @param {number} at
   * @param {number} count
   */
  read(at, count) {
    this.reach = Math.max(this.reach, at + count);
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(this.blob.slice(at, at + count)));
  }

  /** A copy of all that loading needs again: the file on disk may change, or hold gigabytes. */
  kept() {
    const end = this.size <= KEEP_WHOLE_UP_TO ? this.size : this.reach;
    const blob = end > KEEP_AT_MOST ? this.blob : new Blob([this.read(0, end)]);
    return { name: this.name, blob };
  }
}

try {
  const { pyodide, answer } = await start();
  self.addEventListener("message", (/** @type {MessageEvent<Call>} */ { data }) => {
    try {
      const files = data.files.map((file) => new SlicedFile(file));
      const answered = answer(JSON.stringify(data.request), files);
      const reply =
        typeof answered === "string"
          ? JSON.parse(answered)
          : { result: new Blob([answered.toJs()]) };
      answered.destroy?.();
      if (data.keepFiles && !reply.error) {
        reply.files = files.filter((file) => file.reach > 0).map((file) => file.kept());
      }
      post({ type: "reply", heap: pyodide._module.HEAPU8.length, ...reply });
    } catch (error) {
      post({ type: "crash", message: String(error) });
    }
  });
  post({ type: "ready" });
} catch (error) {
  post({ type: "crash", message: error instanceof Error ? error.message : String(error) });
}
