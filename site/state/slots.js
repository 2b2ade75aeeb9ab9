/** @import { Description, Source } from "../sources/source.js" */
/** @import { Loaded } from "../types.js" */
/** @import { Fetcher } from "./loading.js" */
/** @import { Workbench } from "./workbench.js" */
import { described } from "../sources/source.js";
import { loadInto } from "./loading.js";
import { Signal } from "./signal.js";
import { storedSource } from "./storage/shelf.js";

/** The extra tokenizers that tabs hold beside the main one, each in a named slot. */
export class Slots {
  /** Each slot that was emptied because work on it hung. @type {Signal<string>} */
  lost = new Signal();
  #bench;
  /** @type {Map<string, {description: Description, loaded: Loaded | null}>} */
  #held = new Map();
  /** @type {Promise<void> | null} */
  #restored = null;

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
  }

  /** @returns {[string, Description][]} */
  get descriptions() {
    return [...this.#held].map(([slot, { description }]) => [slot, description]);
  }

  /** @returns {Source[]} */
  get sources() {
    return [...this.#held.values()].flatMap(({ loaded }) => loaded?.source ?? []);
  }

  /**
   * Another workspace begins. Its tokenizers load only once a tab asks for them.
   * @param {[string, Description][]} descriptions
   */
  restore(descriptions) {
    for (const slot of this.#held.keys()) this.#bench.engine.assign(slot, null);
    this.#held = new Map(
      descriptions.map(([slot, each]) => [slot, { description: each, loaded: null }]),
    );
    this.#restored = null;
  }

  /**
   * The tokenizers by slot, in the order in which they were added.
   * @returns {Promise<Map<string, Loaded>>}
   */
  async all() {
    this.#restored ??= this.#bench.track(this.#loadStored());
    const restored = this.#restored;
    await restored;
    if (restored !== this.#restored) return this.all();
    return new Map(
      [...this.#held].flatMap(([slot, { loaded }]) => (loaded ? [[slot, loaded]] : [])),
    );
  }

  /**
   * Null if it failed or was stopped; the slot then keeps what it had.
   * @param {string} slot
   * @param {Fetcher} fetcher
   * @returns {Promise<Loaded | null>}
   */
  async load(slot, fetcher) {
    const bench = this.#bench;
    if (bench.hasResult) bench.clearFailure();
    const filling = this.#fill(slot, fetcher);
    bench.track(filling);
    const { loaded, retry } = await filling;
    if (loaded) bench.edited.emit({});
    const again = await retry;
    return again ? this.load(slot, again) : loaded;
  }

  /** @param {string} slot */
  unload(slot) {
    this.#bench.engine.assign(slot, null);
    if (this.#held.delete(slot)) this.#bench.edited.emit({});
  }

  /** Work on one of them hung or ran out of memory, and there is no telling which. */
  loseAll() {
    for (const slot of this.#bench.engine.extraSlots) {
      this.unload(slot);
      this.lost.emit(slot);
    }
  }

  async #loadStored() {
    const held = this.#held;
    for (const [slot, { description, loaded }] of [...held]) {
      if (!loaded && held === this.#held) await this.#fill(slot, () => storedSource(description));
    }
  }

  /**
   * @param {string} slot
   * @param {Fetcher} fetcher
   */
  async #fill(slot, fetcher) {
    const bench = this.#bench;
    const held = this.#held;
    const outcome = await loadInto(bench, slot, fetcher, { signal: bench.downloadSignal });
    const { loaded } = outcome;
    if (held !== this.#held) {
      // It was asked for in a workspace that has been left since.
      bench.engine.assign(slot, this.#held.get(slot)?.loaded?.source ?? null);
      return { loaded: null };
    }
    if (loaded) held.set(slot, { description: described(loaded.source), loaded });
    return outcome;
  }
}
