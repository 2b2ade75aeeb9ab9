// The only requests that leave the site. They carry a model's name, and nothing else.

/** @import { HubAnswer, HubRequest } from "../requests.js" */
/** @import { Transfer } from "./download.js" */
import { bodyOf } from "./download.js";

const LARGEST_FILE = 256 * 2 ** 20;
const SILENT_SECONDS = 30;
// A browser does not say whether the network, CORS or the page's policy stopped a request.
const BLOCKED = "you may be offline, or the file is on a host that this page may not read";

/**
 * One try. It rejects only if it is stopped, or if the file is too large.
 * @param {HubRequest} request
 * @param {Transfer} transfer
 * @returns {Promise<{answer: HubAnswer, body: Blob}>}
 */
export async function askHub({ url, wait, needs_text }, { signal, onProgress }) {
  if (wait > 0) await sleep(wait, signal);
  const silence = new AbortController();
  let timer = 0;
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), SILENT_SECONDS * 1000);
  };
  try {
    heard();
    const response = await fetch(url, {
      signal: AbortSignal.any([signal, silence.signal]),
      credentials: "omit",
      referrerPolicy: "no-referrer",
    });
    const size = Number(response.headers.get("Content-Length"));
    if (size <= LARGEST_FILE) {
      const body = await bodyOf(response, (got) => {
        heard();
        onProgress(got <= size ? got / size : null);
      });
      const headers = Object.fromEntries(response.headers);
      const text = needs_text ? await body.text() : "";
      return { answer: { status: response.status, headers, text }, body };
    }
    await response.body?.cancel();
  } catch {
    signal.throwIfAborted();
    const text = silence.signal.aborted ? `it sent nothing for ${SILENT_SECONDS} seconds` : BLOCKED;
    return { answer: { status: 0, headers: {}, text }, body: new Blob() };
  } finally {
    clearTimeout(timer);
  }
  throw new Error(`${url} is over the limit of 256 MB for a tokenizer file.`);
}

/**
 * @param {number} seconds
 * @param {AbortSignal} signal Ends the sleep early.
 */
function sleep(seconds, signal) {
  const woken = AbortSignal.any([signal, AbortSignal.timeout(seconds * 1000)]);
  return woken.aborted ? null : new Promise((resolve) => woken.addEventListener("abort", resolve));
}
