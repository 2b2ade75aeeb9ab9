/** @import { BlockRange, Inputs, Loaded, RequestOptions, Settings, Source, Summary } from "../types.js" */
/** @import { Args, RequestName, Result } from "../requests.js" */
/** @import { Engine } from "../engine/engine.js" */
/** @import { Transfer } from "../sources/download.js" */
import { MAIN } from "../engine/engine.js";
import { RequestError } from "../engine/errors.js";
import { clearError, clearNotice, showError, showNotice } from "../panels/messages.js";
import { DEFAULT_SETTINGS } from "./settings.js";
import { Signal } from "./signal.js";

const SPLIT_RULES = ["gpt2", "cl100k", "o200k"];

/** @typedef {(transfer: Transfer) => Source | Promise<Source>} Fetcher */

/** A hidden tab paints nothing, so the wait has an end of its own. */
function nextPaint() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

/** The inputs and the main tokenizer, and the work that keeps the panels true to them. */
export class Workbench {
  /** @type {Inputs} */
  inputs = { text: "", pair: null, settings: DEFAULT_SETTINGS };
  /** @type {Loaded | null} */
  loaded = null;
  /** The line of a batch that is in view. */
  row = 0;
  /** The blocks of tokens that were last drawn. @type {BlockRange | null} */
  blocksInView = null;
  /** The last thing that the user asked for did not work. */
  failed = false;
  /** Python has encoded the current inputs, so the panels may ask for parts of the result. */
  hasResult = false;
  /** How many tokenizers are on their way. */
  opening = 0;

  /** @type {Signal<Inputs>} */
  inputsChanged = new Signal();
  /** @type {Signal<Loaded>} */
  tokenizerChanged = new Signal();
  /** The tokens draw themselves. @type {Signal<Summary>} */
  encoded = new Signal();
  /** The tokens are on screen, and the other panels follow. @type {Signal<Summary>} */
  painted = new Signal();
  /** The first screen is drawn (true), or these inputs cannot be encoded. @type {Signal<boolean>} */
  settled = new Signal();
  /** The user's words must go, also from boxes that are hidden. @type {Signal<void>} */
  forgetting = new Signal();
  /** @type {Signal<void>} */
  activity = new Signal();
  /** @type {Signal<{label: string, fraction: number | null}>} */
  progress = new Signal();

  #pending = 0;
  #failures = 0;
  #turn = 0;
  /** @type {Promise<Loaded | null>} */
  #opened = Promise.resolve(null);
  #drawn = Promise.resolve();
  #download = new AbortController();
  /** Settings changed by hand since a tokenizer was asked for; it leaves them alone. */
  #touched = new Set();

  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    engine.onActivity = () => this.activity.emit();
    engine.onProgress = (label, fraction) => this.progress.emit({ label, fraction });
  }

  get busy() {
    return this.#pending > 0 || this.engine.busy;
  }

  /**
   * Keep the status busy until `work` is done, and report its failure.
   * @param {Promise<unknown>} work
   */
  async track(work) {
    this.#pending++;
    this.activity.emit();
    try {
      await work;
    } catch (error) {
      this.fail(error);
    } finally {
      this.#pending--;
      this.activity.emit();
    }
  }

  /** @type {typeof showError} */
  fail(error, options) {
    const failure = ++this.#failures;
    const answer = showError(error, options);
    this.failed = true;
    this.activity.emit();
    // Once the message is dismissed, a page that matches its inputs is ready again.
    answer.then(() => {
      if (failure === this.#failures && this.hasResult) this.failed = false;
      this.activity.emit();
    });
    return answer;
  }

  /**
   * Inputs from a link or an earlier visit. Settings changed by hand meanwhile stay.
   * @param {Inputs} inputs
   */
  restore(inputs) {
    this.edit({ ...inputs, settings: this.#underTouched(inputs.settings) });
  }

  /** @param {Partial<Inputs>} changes */
  edit(changes) {
    this.#setInputs(changes);
    this.failed = !this.engine.alive;
    // A tokenizer that is on its way encodes the newest inputs when it comes.
    if (this.opening === 0) this.refresh();
  }

  /** @param {Partial<Settings>} changes */
  set(changes) {
    for (const name of Object.keys(changes)) this.#touched.add(name);
    this.edit({ settings: { ...this.inputs.settings, ...changes } });
  }

  /** @param {number} row */
  showRow(row) {
    this.row = row;
    return this.refresh();
  }

  /** @param {{announce?: boolean}} [options] Whether `settled` follows. */
  refresh({ announce = true } = {}) {
    const turn = ++this.#turn;
    const args = { row: this.row, in_view: this.blocksInView };
    const draw = async () => {
      try {
        const summary = await this.engine.request("encode", args, { key: "encode" });
        if (!summary) return;
        this.row = summary.row;
        this.hasResult = true;
        clearError("inputs");
        await this.encoded.emit(summary);
        await nextPaint();
        if (turn === this.#turn && this.hasResult) await this.painted.emit(summary);
      } catch (error) {
        this.fail(error, { topic: "inputs" });
      }
      if (turn !== this.#turn) return;
      document.body.classList.toggle("outdated", !this.hasResult);
      if (announce) await this.settled.emit(this.hasResult);
    };
    if (this.loaded) this.#drawn = this.track(draw());
    return this.#drawn;
  }

  /**
   * Leave the inputs unencoded until they change, or the user asks again.
   * @param {string} message
   */
  async pause(message) {
    this.#turn++;
    this.hasResult = false;
    document.body.classList.add("outdated");
    if (await this.fail(message, { topic: "inputs", choices: ["Run again"] })) this.edit({});
  }

  /**
   * Make a tokenizer the main one. If that fails, the previous one stays.
   * @param {Fetcher} fetcher
   * @param {{settings?: Settings, recovering?: boolean, run?: boolean}} [options] `settings` stand
   *   in for those that its files store; while `recovering`, the message on screen stays.
   */
  open(fetcher, { settings, recovering = false, run = true } = {}) {
    this.#abortDownloads();
    const signal = this.downloadSignal;
    // The visit's first tokenizer was asked for before anything was touched.
    if (this.loaded || this.opening > 0) this.#touched.clear();
    this.opening++;
    this.#turn++;
    this.#opened = this.#opened.then(async () => {
      if (!recovering) {
        this.failed = false;
        clearError();
      }
      const { loaded, retry } = await this.load(MAIN, fetcher, signal);
      retry?.then((again) => again && this.open(again));
      if (loaded) this.#adopt(loaded, settings);
      if (--this.opening === 0 && run) this.refresh();
      return loaded;
    });
    this.track(this.#opened);
    return this.#opened;
  }

  /**
   * `loaded` is null after a failure, which the user is told. For a rank file, `retry` then waits
   * for their choice of split rule.
   * @param {string} slot
   * @param {Fetcher} fetcher
   * @param {AbortSignal} signal
   * @returns {Promise<{loaded: Loaded | null, retry?: Promise<Fetcher | null>}>}
   */
  async load(slot, fetcher, signal) {
    /** @type {Source | undefined} */
    let source;
    try {
      /** @param {number | null} fraction */
      const onProgress = (fraction) => this.progress.emit({ label: "Downloading", fraction });
      source = await fetcher({ signal, onProgress });
      return { loaded: await this.engine.load(slot, source) };
    } catch (error) {
      const ranks = error instanceof RequestError && error.kind === "SplitNeeded" && source;
      if (ranks) {
        const choice = this.fail(error, { choices: SPLIT_RULES });
        return {
          loaded: null,
          retry: choice.then((split) => (split ? () => ({ ...ranks, split }) : null)),
        };
      }
      if (source || !signal.aborted) this.fail(error);
      return { loaded: null };
    }
  }

  /** Aborted by Stop, and by the choice of another main tokenizer. */
  get downloadSignal() {
    return this.#download.signal;
  }

  /**
   * Part of the current result. Inputs that failed or were stopped are not run again for a view.
   * @template {RequestName} Name
   * @param {Name} name
   * @param {Args<Name>} args
   * @param {RequestOptions} [options]
   * @returns {Promise<Result<Name> | null>}
   */
  async view(name, args, options) {
    if (!this.hasResult) return null;
    return this.engine.request(name, args, { key: name, ...options }).catch((error) => {
      this.hasResult = false;
      this.fail(error, { topic: "inputs" });
      return null;
    });
  }

  /** Resolves when the encoding that is under way has been drawn, or has failed. */
  whenDrawn() {
    return this.#drawn;
  }

  /** Resolves when the tokenizers that are on their way have come or failed. */
  whenOpened() {
    return this.#opened;
  }

  stop() {
    this.#abortDownloads();
    this.engine.stop();
  }

  #abortDownloads() {
    this.#download.abort();
    this.#download = new AbortController();
  }

  /**
   * @param {Loaded} loaded
   * @param {Settings | undefined} given
   */
  #adopt(loaded, given) {
    this.loaded = loaded;
    this.#setInputs({ settings: this.#underTouched(given ?? loaded.info.settings) });
    this.tokenizerChanged.emit(loaded);
  }

  /**
   * @param {Partial<Settings>} settings
   * @returns {Settings}
   */
  #underTouched(settings) {
    const now = this.inputs.settings;
    const byHand = Object.entries(now).filter(([name]) => this.#touched.has(name));
    return { ...now, ...settings, ...Object.fromEntries(byHand) };
  }

  /** @param {Partial<Inputs>} changes */
  #setInputs(changes) {
    const mended = { ...changes };
    if (changes.text) mended.text = changes.text.toWellFormed();
    if (changes.pair) mended.pair = changes.pair.toWellFormed();
    if (changes.settings) {
      mended.settings = {
        ...changes.settings,
        pad_token: changes.settings.pad_token.toWellFormed(),
      };
    }
    if (mended.text !== changes.text || mended.pair !== changes.pair) {
      const reason = "It is not a character, and no tokenizer can encode it.";
      showNotice(
        "surrogates",
        `A lone surrogate in the text was replaced with U+FFFD (�). ${reason}`,
      );
    } else if (changes.text !== undefined && !changes.text.includes("\ufffd")) {
      clearNotice("surrogates");
    }
    this.inputs = { ...this.inputs, ...mended };
    this.hasResult = false;
    this.engine.setInputs(this.inputs);
    this.inputsChanged.emit(this.inputs);
  }
}
