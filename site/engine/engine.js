/** @import { Args, Inputs, RequestName, Result } from "../requests.js" */
/** @import { Loaded, QuickCopy, RequestOptions, Source } from "../types.js" */
/** @import { Call, Reply } from "./messages.js" */
import { Halt, RequestError } from "./errors.js";
import { firstThread } from "./first-thread.js";
import { Thread } from "./thread.js";

export const MAIN = "main";

// The watchdog's patience, in seconds. A tokenizer builds its tables on first use, so the time that
// loading took on this device counts too.
const PATIENCE = { base: 10, perTextMegabyte: 40, perFileMegabyte: 1, perSecondOfLoading: 4 };
// Loading reports no progress, next to never hangs, and is many times slower on an old phone.
const LOADING_FACTOR = 20;
const LARGEST_FILE_READ = 256e6;

/**
 * @typedef {object} Job
 * @property {RequestName} name
 * @property {object} args
 * @property {RequestOptions & {guest?: boolean, standalone?: boolean}} options A guest is a panel
 *   below the first screen. A standalone request needs no tokenizer and no inputs, only its files.
 * @property {{slot: string, source: Source}} [load]
 * @property {boolean} [stale]
 * @property {(result: any) => void} resolve
 * @property {(error: unknown) => void} reject
 */

/**
 * The queue of requests to Python. It knows what the worker should hold and brings it up to date
 * before each request, so a failed load or a fresh worker needs no care from the panels.
 */
export class Engine {
  onActivity = () => {};
  /** @type {(label: string, fraction: number | null) => void} */
  onProgress = () => {};
  /** @type {(halt: Halt, job: Job) => void} */
  onHalt = () => {};
  /** A way round reading the files. @type {(source: Source) => Promise<QuickCopy | null>} */
  quickCopyOf = async () => null;
  /** @type {Job | null} */
  running = null;
  /** False once Python has failed to start. */
  alive = true;
  #thread = this.#adopt(firstThread);
  /** @type {Job[]} */
  #queue = [];
  /** @type {Map<string, Source>} */
  #slots = new Map();
  /** @type {Inputs | null} */
  #inputs = null;

  get started() {
    return this.#thread.started;
  }

  get heap() {
    return this.#thread.heap;
  }

  /** Whether anything that is waited for is under way. */
  get busy() {
    return this.#jobs.some((job) => !job.options.quiet);
  }

  get extraSlots() {
    return [...this.#slots.keys()].filter((slot) => slot !== MAIN);
  }

  /** @param {Inputs} inputs */
  setInputs(inputs) {
    this.#inputs = inputs;
    this.#drop((job) => !job.options.keep);
  }

  /**
   * Null if the request went stale or the worker was ended.
   * @template {RequestName} Name
   * @param {Name} name
   * @param {Args<Name>} args
   * @param {Job["options"]} [options]
   * @returns {Promise<Result<Name> | null>}
   */
  request(name, args, options = {}) {
    if (options.key) this.#drop((job) => job.options.key === options.key);
    return this.#enqueue({ name, args, options });
  }

  /**
   * If it fails, the slot keeps what it had.
   * @param {string} slot
   * @param {Source} source
   * @returns {Promise<Loaded | null>}
   */
  load(slot, source) {
    const options = { keep: true, label: `Loading ${source.name}`, guest: slot !== MAIN };
    return this.#enqueue({ name: "load", args: {}, options, load: { slot, source } });
  }

  /**
   * Name what a slot holds from the next request on.
   * @param {string} slot
   * @param {Source | null} source
   */
  assign(slot, source) {
    if (source) this.#slots.set(slot, source);
    else this.#slots.delete(slot);
  }

  /** Static hosts allow no interrupt, so the only way to stop Python is to end its worker. */
  stop() {
    if (this.running?.options.stopGently?.()) return;
    if (this.running && this.started) this.#thread.end(new Halt("stopped", "Stopped."));
  }

  get #jobs() {
    return this.running ? [this.running, ...this.#queue] : this.#queue;
  }

  /** @param {Thread} thread */
  #adopt(thread) {
    thread.onProgress = (label, fraction) => this.onProgress(label, fraction);
    return thread;
  }

  /**
   * @template Value
   * @param {Omit<Job, "resolve" | "reject">} job
   * @returns {Promise<Value | null>}
   */
  #enqueue(job) {
    return new Promise((resolve, reject) => {
      this.#queue.push({ ...job, resolve, reject });
      if (this.running) this.onActivity();
      else this.#pump();
    });
  }

  /** @param {(job: Job) => boolean} isStale */
  #drop(isStale) {
    for (const job of this.#jobs.filter(isStale)) {
      job.stale = true;
      job.resolve(null);
    }
    this.#queue = this.#queue.filter((job) => !job.stale);
  }

  async #pump() {
    for (let job = this.#queue.shift(); job; job = this.#queue.shift()) {
      this.running = job;
      this.onActivity();
      try {
        job.resolve(await this.#run(job));
      } catch (error) {
        if (error instanceof Halt) this.#recover(error, job);
        else job.reject(error);
      }
    }
    this.running = null;
    this.onActivity();
  }

  /**
   * @param {Halt} halt
   * @param {Job} job
   */
  #recover(halt, job) {
    this.alive = halt.reason !== "unstarted";
    if (this.alive) this.#thread = this.#adopt(new Thread());
    // Files that the user chose meanwhile stay in the queue, for the new worker.
    this.#drop((other) => other === job || !(other.load || other.options.standalone));
    this.onHalt(halt, job);
  }

  /** @param {Job} job */
  async #run(job) {
    const thread = this.#thread;
    if (!thread.started) {
      await thread.ready;
      this.onActivity();
    }
    if (job.load) {
      const { slot, source } = job.load;
      // A source that has a hash has loaded before, so its files are copies already.
      const reply = await this.#fill(thread, slot, source, !source.hash);
      const kept = { ...source, files: reply.files ?? source.files };
      thread.holds.slots.set(slot, kept);
      this.#slots.set(slot, kept);
      if (slot === MAIN) this.#drop((other) => !other.options.keep);
      return { source: kept, info: reply.result };
    }
    if (!job.options.standalone) await this.#restoreSlots(thread);
    if (job.stale) return null;
    const request = { name: job.name, args: job.args, ...this.#news(thread) };
    const { files = [], patience } = job.options;
    return (await this.#call(thread, { request, files }, patience)).result;
  }

  /** @param {Thread} thread */
  async #restoreSlots(thread) {
    for (const slot of thread.holds.slots.keys()) {
      if (this.#slots.has(slot)) continue;
      thread.holds.slots.delete(slot);
      await this.#call(thread, { request: { name: "unload", args: { slot } }, files: [] });
    }
    for (const [slot, source] of this.#slots) {
      if (thread.holds.slots.get(slot) === source) continue;
      await this.#fill(thread, slot, source, false);
      thread.holds.slots.set(slot, source);
    }
  }

  /**
   * @param {Thread} thread
   * @param {string} slot
   * @param {Source} source
   * @param {boolean} keepFiles
   * @returns {Promise<Pick<Reply, "result" | "files">>}
   */
  async #fill(thread, slot, source, keepFiles) {
    thread.holds.slots.delete(slot);
    const copy = await this.quickCopyOf(source);
    if (copy) {
      const request = { name: "pickles.load", args: { slot } };
      try {
        await this.#call(thread, { request, files: [{ name: "copy", blob: copy.blob }] });
        return { result: copy.info };
      } catch (error) {
        // A copy that is damaged, or that another tab has just replaced, gives way to the files.
        if (!(error instanceof RequestError)) throw error;
      }
    }
    const { files, split } = source;
    const request = { name: "load", args: { slot, split } };
    return this.#call(thread, { request, files, keepFiles });
  }

  /**
   * The inputs that the worker has not seen: a long text crosses only when it changes.
   * @param {Thread} thread
   */
  #news(thread) {
    const held = /** @type {Record<string, unknown>} */ (thread.holds.inputs);
    const changed = Object.entries(this.#inputs ?? {}).filter(([key, now]) => held[key] !== now);
    thread.holds.inputs = this.#inputs ?? {};
    return changed.length ? { inputs: Object.fromEntries(changed) } : {};
  }

  /**
   * @param {Thread} thread
   * @param {Call} call
   * @param {number} [extraSeconds]
   */
  async #call(thread, call, extraSeconds = 0) {
    const files = [...call.files, ...[...this.#slots.values()].flatMap((source) => source.files)];
    const bytes = files.reduce((sum, file) => sum + file.blob.size, 0);
    const { mode, text, pair, conversation, template, settings } = this.#inputs ?? {};
    const shown = mode === "chat" ? [conversation, template] : [text, pair];
    const characters = shown.reduce(
      (sum, part) => sum + (part?.length ?? 0),
      settings?.pad_to ?? 0,
    );
    const patience =
      PATIENCE.base +
      extraSeconds +
      PATIENCE.perSecondOfLoading * thread.longestLoad +
      (PATIENCE.perTextMegabyte * characters) / 1e6 +
      (PATIENCE.perFileMegabyte * Math.min(bytes, LARGEST_FILE_READ)) / 1e6;
    const isLoading = ["load", "pickles.load"].includes(call.request.name);
    const reply = await thread.call(call, isLoading ? LOADING_FACTOR * patience : patience);
    if (isLoading) thread.longestLoad = Math.max(thread.longestLoad, thread.silence);
    if (reply.error) throw new RequestError(reply.error);
    return reply;
  }
}
