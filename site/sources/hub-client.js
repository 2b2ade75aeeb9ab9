// The only requests that leave the site. They carry a model's name, and nothing else.

/** @import { Transfer } from "./download.js" */
/** @import { HubAddress } from "./hub-address.js" */
import { bodyOf } from "./download.js";

const LARGEST_FILE = 256 * 2 ** 20;
const SILENT_SECONDS = 30;
/** The waits before each new try after a 429, unless the Hub names its own. */
const RETRY_SECONDS = [0.5, 1, 2];
const LONGEST_RETRY_SECONDS = 10;

/** The Hub still answered 429 after the last try. */
export class HubBusy extends Error {}

/** Fetches from one revision of one model. */
export class HubClient {
  #hub;
  #address;
  #signal;

  /**
   * @param {string} hub
   * @param {HubAddress} address
   * @param {AbortSignal} signal
   */
  constructor(hub, address, signal) {
    this.#hub = hub;
    this.#address = address;
    this.#signal = signal;
  }

  /**
   * Null if the model has no such file in the address's folder.
   * @param {string} name
   * @param {Transfer["onProgress"]} [onProgress]
   */
  file(name, onProgress) {
    const { repo, revision, folder } = this.#address;
    const path = (folder + name).split("/").map(encodeURIComponent).join("/");
    return this.#get(`${repo}/resolve/${encodeURIComponent(revision)}/${path}`, onProgress);
  }

  /**
   * The paths of the files in the address's folder. None if the Hub will not list them.
   * @returns {Promise<string[]>}
   */
  async listing() {
    const { repo, revision, folder } = this.#address;
    try {
      const body = await this.#get(`api/models/${repo}/revision/${encodeURIComponent(revision)}`);
      /** @type {{rfilename: string}[]} */
      const siblings = JSON.parse((await body?.text()) ?? "").siblings;
      const inside = siblings.filter(({ rfilename }) => rfilename.startsWith(folder));
      return inside.map(({ rfilename }) => rfilename.slice(folder.length));
    } catch {
      this.#signal.throwIfAborted();
      return [];
    }
  }

  /**
   * @param {string} path
   * @param {Transfer["onProgress"]} [onProgress]
   * @returns {Promise<Blob | null>}
   */
  async #get(path, onProgress) {
    const { name } = this.#address;
    for (const seconds of [...RETRY_SECONDS, null]) {
      const { response, body } = await this.#request(path, onProgress);
      const code = response.headers.get("X-Error-Code") ?? "";
      if (response.ok && !body) throw new Error(`A file of ${name} is over the limit of 256 MB.`);
      if (response.ok) return body;
      if (response.status === 404 && (code === "" || code === "EntryNotFound")) return null;
      if (response.status !== 429) throw new Error(refusal(response.status, code, name));
      const wait = Number.parseFloat(response.headers.get("Retry-After") ?? "");
      if (seconds === null || wait > LONGEST_RETRY_SECONDS) break;
      await this.#sleep(wait >= 0 ? wait : seconds);
    }
    throw new HubBusy(`The Hub is getting too many requests (HTTP 429). Try ${name} again later.`);
  }

  /**
   * One try. It has no body if it was refused or is too large.
   * @param {string} path
   * @param {Transfer["onProgress"]} [onProgress]
   */
  async #request(path, onProgress) {
    const { name } = this.#address;
    const silence = new AbortController();
    let timer = 0;
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), SILENT_SECONDS * 1000);
    };
    try {
      heard();
      const response = await fetch(`${this.#hub}/${path}`, {
        signal: AbortSignal.any([this.#signal, silence.signal]),
        credentials: "omit",
        referrerPolicy: "no-referrer",
      });
      const size = Number(response.headers.get("Content-Length"));
      if (!response.ok || size > LARGEST_FILE) {
        await response.body?.cancel();
        return { response, body: null };
      }
      const body = await bodyOf(response, (got) => {
        heard();
        onProgress?.(got <= size ? got / size : null);
      });
      return { response, body };
    } catch {
      this.#signal.throwIfAborted();
      if (silence.signal.aborted) {
        throw new Error(
          `The Hub sent nothing of ${name} for ${SILENT_SECONDS} seconds. Try again.`,
        );
      }
      // A browser does not say whether the network, CORS or the page's policy stopped a request.
      throw new Error(
        `The Hub could not be reached to fetch ${name}. You may be offline, or it may serve the ` +
          "file from a host that this page may not read. Download the file, and drop it here.",
      );
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {number} seconds */
  #sleep(seconds) {
    const woken = AbortSignal.any([this.#signal, AbortSignal.timeout(seconds * 1000)]);
    return woken.aborted
      ? null
      : new Promise((resolve) => woken.addEventListener("abort", resolve));
  }
}

/**
 * @param {number} status
 * @param {string} code
 * @param {string} name
 */
function refusal(status, code, name) {
  const byHand = "download its tokenizer.json while signed in, and drop it here";
  if (code === "GatedRepo" || status === 403) {
    return `${name} is gated. Accept its terms on the Hub, ${byHand}.`;
  }
  if (code === "RevisionNotFound") return `${name} was not found: the model has no such revision.`;
  if (status === 401 || status === 404) {
    return `${name} was not found on the Hub. Check the name. If it is private or gated, ${byHand}.`;
  }
  return `The Hub answered HTTP ${status} for ${name}. Try again later.`;
}
