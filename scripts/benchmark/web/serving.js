// What both kinds of worker need: files in, answers out.

/** @import { Job, Outcome } from "./workers.js" */

/** @param {string} path */
export async function bytesOf(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} could not be fetched (HTTP ${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {string} path A module that is in the workspace, but not in the checkout. */
export function imported(path) {
  return import(new URL(path, import.meta.url).href);
}

/** @param {(job: Job) => Promise<Outcome>} run */
export function answerJobs(run) {
  self.onmessage = async (/** @type {MessageEvent<Job>} */ { data }) => {
    self.postMessage(await run(data).catch((error) => ({ error: String(error) })));
  };
}
