/** @import { Description, Source } from "../sources/source.js" */
/** @import { Loaded, Settings } from "../types.js" */
/** @import { Fetcher } from "./loading.js" */
/** @import { Workbench } from "./workbench.js" */
import { MAIN } from "../engine/engine.js";
import { exampleSource } from "../sources/download.js";
import { EXAMPLE } from "../sources/source.js";
import { loadInto } from "./loading.js";

const UNDO_DEPTH = 5;

/**
 * @typedef {object} OpenOptions
 * @property {"chosen" | "undone" | "restored" | "stand-in"} [as] Why it is opened: the user chose
 *   it, or went back to it; it is the workspace's own; or it stands in for the workspace's own.
 * @property {(loaded: Loaded) => Partial<Settings>} [settings] Which settings it changes. By
 *   default, those that its files store.
 * @property {number} [askedAt] When the user chose it, by `performance.now`, if that was a while
 *   ago: files wait for Python to say what they are. What the user has done since then stands.
 * @property {boolean} [keepError] The message on screen explains why it is opened.
 * @property {boolean} [run] False leaves the text unencoded.
 * @property {Record<string, () => void>} [otherwise] Buttons for the message, if it fails.
 */

/** For `OpenOptions.settings`. */
export const KEEP_SETTINGS = () => ({});

/** The tokenizer of the first screen: which one is open, which were, and which are on their way. */
export class MainTokenizer {
  /** @type {Loaded | null} */
  loaded = null;
  /**
   * The workspace's tokenizer while it is not the one that is open: it is still loading, or the
   * example stands in for it. It is what gets saved, so only the user's choice replaces it.
   * @type {Description | null}
   */
  awaited = null;
  /** How many tokenizers are on their way. */
  opening = 0;
  /** Python is taking on another tokenizer, so nothing can be encoded. */
  swapping = false;
  /** Whether the settings on screen were meant for this source. @type {(source: Source) => boolean} */
  isExpected = () => false;

  #bench;
  /** @type {{source: Source, settings: Settings}[]} */
  #earlier = [];
  /** @type {Promise<Loaded | null>} */
  #opened = Promise.resolve(null);
  #workspaces = 0;
  #lastChosenAt = 0;
  /** The workspace takes its pad token from its tokenizer, which has not come yet. */
  #awaitsPadToken = false;

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
  }

  /** The workspace's tokenizer, open or not. */
  get chosen() {
    return this.awaited ?? this.loaded?.source ?? EXAMPLE;
  }

  /** What `undo` would go back to. */
  get previous() {
    return this.#earlier.at(-1)?.source ?? null;
  }

  /**
   * Another workspace begins. Tokenizers that the last one asked for are no longer wanted.
   * @param {Description} description
   * @param {boolean} awaitsPadToken
   */
  restore(description, awaitsPadToken) {
    this.#awaitsPadToken = awaitsPadToken;
    if (this.awaited || this.loaded) this.#workspaces++;
    this.awaited = description;
    this.#earlier = [];
  }

  /**
   * Make a tokenizer the main one. If that fails, the previous one stays.
   * @param {Fetcher} fetcher
   * @param {OpenOptions} [options]
   */
  open(fetcher, options = {}) {
    const bench = this.#bench;
    const workspace = this.#workspaces;
    const { as = "chosen", askedAt = performance.now() } = options;
    if (askedAt < this.#lastChosenAt) return Promise.resolve(null);
    if (as === "chosen") this.#lastChosenAt = askedAt;
    bench.abortDownloads();
    const signal = bench.downloadSignal;
    // The visit's first tokenizer was asked for before any setting was touched.
    if (this.loaded || this.opening > 0) {
      for (const [name, at] of bench.touched) if (at <= askedAt) bench.touched.delete(name);
    }
    this.opening++;
    this.#opened = this.#opened.then(async () => {
      if (!options.keepError) bench.clearFailure();
      const onFetched = () => {
        this.swapping = true;
        bench.invalidate();
      };
      const attempt = { signal, onFetched, otherwise: options.otherwise };
      const { loaded, retry } = await loadInto(bench, MAIN, fetcher, attempt);
      retry?.then((again) => again && this.open(again));
      const wanted = workspace === this.#workspaces;
      if (loaded && wanted) this.#adopt(loaded, options);
      else if (loaded) bench.engine.assign(MAIN, this.loaded?.source ?? null);
      this.swapping = false;
      this.opening--;
      if (wanted && options.run !== false) bench.refresh();
      return wanted ? loaded : null;
    });
    bench.track(this.#opened);
    return this.#opened;
  }

  /**
   * Go back to the previous tokenizer and its settings, or else to the example.
   * @param {Pick<OpenOptions, "keepError">} [options]
   */
  async undo(options) {
    const step = this.#earlier.pop();
    if (!step) return this.open(exampleSource, { ...options, as: "undone" });
    const workspace = this.#workspaces;
    const settings = () => step.settings;
    const loaded = await this.open(() => step.source, { ...options, as: "undone", settings });
    if (!loaded && workspace === this.#workspaces) this.#earlier.push(step);
    return loaded;
  }

  /** Resolves when no tokenizer is on its way any more. */
  async whenOpened() {
    while (this.opening > 0) await this.#opened;
  }

  /**
   * @param {Loaded} loaded
   * @param {OpenOptions} options
   */
  #adopt(loaded, { as = "chosen", settings }) {
    const bench = this.#bench;
    // A stand-in is nothing to go back to.
    if (as === "chosen" && this.loaded && !this.awaited) {
      const step = { source: this.loaded.source, settings: bench.inputs.settings };
      this.#earlier = [...this.#earlier, step].slice(-UNDO_DEPTH);
    }
    if (as !== "stand-in") this.awaited = null;
    const stored = this.isExpected(loaded.source) ? {} : loaded.info.settings;
    const changes = settings?.(loaded) ?? stored;
    this.loaded = loaded;
    if (this.#awaitsPadToken && as !== "stand-in") {
      this.#awaitsPadToken = false;
      const { pad_token = "" } = loaded.info.settings;
      bench.takeSettings({ pad_token, ...changes });
    } else {
      bench.takeSettings(changes);
    }
    bench.tokenizerChanged.emit(loaded);
    if (as === "chosen" || as === "undone") bench.edited.emit({});
  }
}
