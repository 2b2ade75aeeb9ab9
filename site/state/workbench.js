/** @import { BlockRange, InputChanges, Inputs, Loaded, RequestOptions, Settings, Summary } from "../types.js" */
/** @import { Args, RequestName, Result } from "../requests.js" */
/** @import { Engine } from "../engine/engine.js" */
/** @import { Workspace } from "./workspace.js" */
import { RequestError } from "../engine/errors.js";
import { clearError, showError } from "../panels/messages.js";
import { inputsFrom, withPairHeld } from "./inputs.js";
import { MainTokenizer } from "./main-tokenizer.js";
import { Signal } from "./signal.js";
import { Slots } from "./slots.js";
import { TabStates } from "./tab-states.js";
import { wellFormed } from "./well-formed.js";

/** A hidden tab paints nothing, so the wait has an end of its own. */
function nextPaint() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

/**
 * The workspace that is on the page, and the work that keeps the panels true to it.
 * Panels change it through its methods and redraw on its signals. It knows nothing of storage.
 */
export class Workbench {
  inputs = inputsFrom({});
  tokenizer = new MainTokenizer(this);
  slots = new Slots(this);
  tabs = new TabStates(() => this.edited.emit({}));
  /**
   * When each setting was changed by hand. A tokenizer that was asked for earlier leaves it alone.
   * @type {Map<string, number>}
   */
  touched = new Map();
  /** The line of a batch that is in view. */
  row = 0;
  /** The blocks of tokens that were last drawn. @type {BlockRange | null} */
  blocksInView = null;
  /** The last thing that the user asked for did not work. */
  failed = false;
  /** Python has encoded the current inputs, so the panels may ask for parts of the result. */
  hasResult = false;
  /** Why Python would not encode the current inputs, if it has said so. @type {RequestError | null} */
  refusal = null;
  /** How much of the screen shows the current inputs. @type {"nothing" | "tokens" | "all"} */
  upToDate = "nothing";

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
  /** These inputs are left unencoded. @type {Signal<void>} */
  paused = new Signal();
  /** The user has changed some part of the workspace. @type {Signal<{inputsBefore?: Inputs}>} */
  edited = new Signal();
  /** Something other than typing has taken the place of the content. @type {Signal<{before: Inputs, by: string}>} */
  replaced = new Signal();
  /** The user's words must go, also from boxes that are hidden. @type {Signal<void>} */
  forgetting = new Signal();
  /** @type {Signal<void>} */
  activity = new Signal();
  /** @type {Signal<{label: string, fraction: number | null}>} */
  progress = new Signal();

  #pending = 0;
  #failures = 0;
  #turn = 0;
  #drawn = Promise.resolve();
  #download = new AbortController();

  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    engine.onActivity = () => this.activity.emit();
    engine.onProgress = (label, fraction) => this.progress.emit({ label, fraction });
  }

  /** The main tokenizer that is open. */
  get loaded() {
    return this.tokenizer.loaded;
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
    answer.then(async () => {
      await this.whenDrawn();
      if (failure === this.#failures && this.hasResult) this.failed = false;
      this.activity.emit();
    });
    return answer;
  }

  clearFailure() {
    if (!this.engine.alive) return;
    this.failed = false;
    clearError();
  }

  /**
   * Put a workspace on the page. Opening its tokenizer is left to the caller.
   * @param {Workspace} workspace
   */
  restore({ inputs, tokenizer, slots, tabs, padsAsTokenizer = false }) {
    this.tokenizer.restore(tokenizer, padsAsTokenizer);
    this.slots.restore(slots);
    this.invalidate();
    this.row = 0;
    this.#setInputs({ ...inputs, settings: this.#underTouched(inputs.settings) });
    this.tabs.restore(tabs);
  }

  /** @param {Partial<Inputs>} changes */
  edit(changes) {
    const inputsBefore = this.inputs;
    this.#setInputs(withPairHeld(inputsBefore, changes));
    this.failed = !this.engine.alive;
    clearError("action");
    this.edited.emit({ inputsBefore });
    this.refresh();
  }

  /**
   * An edit that takes the place of what the user had, which they are offered back.
   * @param {InputChanges} changes
   * @param {string} by What the new content is, such as a file's name.
   */
  replace(changes, by) {
    const before = this.inputs;
    // A text that is brought in should be seen.
    const mode = changes.mode ?? (changes.text === undefined ? before.mode : "text");
    this.edit({ ...changes, mode, settings: { ...before.settings, ...changes.settings } });
    this.replaced.emit({ before, by });
  }

  /** @param {Partial<Settings>} changes */
  set(changes) {
    for (const name of Object.keys(changes)) this.touched.set(name, performance.now());
    this.edit({ settings: { ...this.inputs.settings, ...changes } });
  }

  /** @param {Partial<Settings>} settings Those that come with a tokenizer. */
  takeSettings(settings) {
    this.#setInputs({ settings: this.#underTouched(settings) });
  }

  /** What is drawn, or about to be, no longer counts. */
  invalidate() {
    this.#turn++;
    this.hasResult = false;
    this.upToDate = "nothing";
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
        if (turn === this.#turn) this.#haveDrawn("tokens");
        await nextPaint();
        if (turn === this.#turn && this.hasResult) await this.painted.emit(summary);
      } catch (error) {
        this.refusal = error instanceof RequestError ? error : null;
        this.fail(error, { topic: "inputs" });
      }
      if (turn !== this.#turn) return;
      this.#haveDrawn("all");
      if (announce) await this.settled.emit(this.hasResult);
    };
    // A tokenizer that Python is taking on encodes the newest inputs when it is ready.
    if (this.loaded && !this.tokenizer.swapping) this.#drawn = this.track(draw());
    return this.#drawn;
  }

  /**
   * Leave the inputs unencoded until they change, or the user asks again.
   * @param {string} message
   */
  async pause(message) {
    this.invalidate();
    this.paused.emit();
    if (await this.fail(message, { topic: "inputs", choices: ["Run again"] })) this.edit({});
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

  stop() {
    this.abortDownloads();
    this.engine.stop();
  }

  abortDownloads() {
    this.#download.abort();
    this.#download = new AbortController();
  }

  /** @param {"tokens" | "all"} part */
  #haveDrawn(part) {
    if (this.hasResult) this.upToDate = part;
    this.activity.emit();
  }

  /**
   * @param {Partial<Settings>} settings
   * @returns {Settings}
   */
  #underTouched(settings) {
    const now = this.inputs.settings;
    const byHand = Object.entries(now).filter(([name]) => this.touched.has(name));
    return { ...now, ...settings, ...Object.fromEntries(byHand) };
  }

  /** @param {Partial<Inputs>} changes */
  #setInputs(changes) {
    this.inputs = { ...this.inputs, ...wellFormed(changes) };
    this.hasResult = false;
    this.refusal = null;
    this.upToDate = "nothing";
    this.engine.setInputs(this.inputs);
    this.inputsChanged.emit(this.inputs);
  }
}
