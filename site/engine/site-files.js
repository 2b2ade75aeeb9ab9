// How the worker fetches the site's own files.

export const ROOT = new URL("../", import.meta.url);
// Taken now, because python.js replaces `fetch` while Pyodide starts.
export const plainFetch = self.fetch.bind(self);

/** A file of the site is not to be had. */
export class MissingFile extends Error {
  /**
   * @param {string} path
   * @param {string} why What follows "could not be fetched" in the message.
   */
  constructor(path, why) {
    super(`${path} could not be fetched${why}`);
    this.path = path;
  }
}

/** @param {string} address */
export async function fetched(address) {
  const url = new URL(address, ROOT);
  const path = url.href.slice(ROOT.href.length);
  const response = await plainFetch(url).catch(() => {
    throw new MissingFile(path, ". Are you offline?");
  });
  if (response.ok) return response;
  const advice = response.status === 404 ? " The site was uploaded without it." : "";
  throw new MissingFile(path, ` (HTTP ${response.status}).${advice}`);
}

/** @param {Response | Promise<Response>} response */
export async function bytesOf(response) {
  return new Uint8Array(await (await response).arrayBuffer());
}

/**
 * The same response, which reports each further hundredth of its `size` as it is read.
 * @param {Response} response
 * @param {number} size
 * @param {(fraction: number) => void} report
 */
export function counted(response, size, report) {
  let [received, reported] = [0, 0];
  const counter = new TransformStream({
    transform(chunk, stream) {
      stream.enqueue(chunk);
      received += chunk.length;
      const fraction = Math.floor((100 * received) / size) / 100;
      if (fraction > reported) report(fraction);
      reported = fraction;
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
}
