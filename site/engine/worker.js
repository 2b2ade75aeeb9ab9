// Starts Python, and passes each request to tokweb's handler.

/** @import { NamedFile } from "../types.js" */
/** @import { Call, Message, Reply } from "./messages.js" */
import { Python } from "./python.js";

const KEEP_WHOLE_UP_TO = 64 * 2 ** 20;
const KEEP_AT_MOST = 300 * 2 ** 20;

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

/** @typedef {(request: string, files: SlicedFile[]) => any} Answer */

/**
 * @param {Answer} answer
 * @param {Call} call
 * @returns {Omit<Reply, "heap">}
 */
function ask(answer, call) {
  const files = call.files.map((file) => new SlicedFile(file));
  const answered = answer(JSON.stringify(call.request), files);
  const reply =
    typeof answered === "string" ? JSON.parse(answered) : { result: new Blob([answered.toJs()]) };
  answered.destroy?.();
  if (call.keepFiles && !reply.error) {
    reply.files = files.filter((file) => file.reach > 0).map((file) => file.kept());
  }
  return reply;
}

/**
 * A request may need what has not come yet. That is then waited for, and the request runs again,
 * so the page need not know what a worker holds, not even after Stop has replaced it.
 *
 * Modules that are not in the snapshot are downloaded after it. Packages that few visits need, such
 * as Jinja2, are installed on first use: a handler calls `tokweb.runtime.extras.require("jinja2", …)` and
 * lets its `MissingExtraError` escape, and site.json lists the wheels under `extras`.
 * @param {Python} python
 * @param {Answer} answer
 * @param {Call} call
 */
async function askWithDownloads(python, answer, call) {
  for (;;) {
    const reply = ask(answer, call);
    const { kind, details } = reply.error ?? {};
    const extra = kind === "MissingExtraError" && details?.library;
    try {
      if (kind === "ModulesNeeded") await python.whenImportable();
      else if (!extra || !(await python.installExtra(extra))) return reply;
    } catch (error) {
      return { error: { kind: "DownloadError", message: messageOf(error) } };
    }
  }
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

try {
  const python = await Python.start(progress);
  const answer = python.pyodide.pyimport("tokweb.page.worker").connect(progress);
  self.addEventListener("message", async (/** @type {MessageEvent<Call>} */ { data }) => {
    try {
      const reply = await askWithDownloads(python, answer, data);
      post({ type: "reply", heap: python.pyodide._module.HEAPU8.length, ...reply });
    } catch (error) {
      post({ type: "crash", message: String(error) });
    }
  });
  post({ type: "ready" });
} catch (error) {
  post({ type: "crash", message: messageOf(error) });
}
