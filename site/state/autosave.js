/** @import { Source } from "../sources/source.js" */
/** @import { Inputs } from "../types.js" */
/** @import { TextEntry } from "./storage/catalogue.js" */
/** @import { Item } from "./storage/shelf.js" */
/** @import { Workbench } from "./workbench.js" */
import { clearNotice, showNotice } from "../panels/messages.js";
import { ownText, secondText } from "./inputs.js";
import * as shelf from "./storage/shelf.js";
import { workspaceOn } from "./workspace.js";

/** An edit that removes this many characters and most of a text, as pasting over it does, keeps it. */
const WORTH_KEEPING = 20;

/** Where a workspace is stored. @typedef {Pick<TextEntry, "kind" | "id">} Place */

/** Writes the workspace, its tokenizers and replaced texts to storage, and says when it cannot. */
export class Autosave {
  #bench;
  /** By id, so that a newer state takes the place of one not yet written. @type {Map<string, Item>} */
  #waiting = new Map();
  /** @type {Promise<void> | null} */
  #writing = null;
  /** The hashes of tokenizers that did not fit. They are not tried again on each keystroke. */
  #unfit = new Set();
  #complaint = "";

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    bench.edited.on(({ inputsBefore }) => {
      if (inputsBefore && isMostlyGone(inputsBefore, bench.inputs)) this.keepText(inputsBefore);
    });
    bench.replaced.on(({ before }) => this.keepText(before));
  }

  /**
   * @param {Place} place
   * @param {number} [at] When the user last changed it.
   */
  save(place, at = Date.now()) {
    const bench = this.#bench;
    const workspace = workspaceOn(bench);
    const main = bench.tokenizer.awaited ? undefined : bench.loaded?.source;
    for (const source of bench.slots.sources) this.keepTokenizer(source);
    if (main) this.keepTokenizer(main, bench.inputs.settings);
    this.#add(shelf.workspaceItem({ ...place, at }, workspace));
  }

  /**
   * The example is the site's own, and is always at hand.
   * @param {Source} source
   * @param {Inputs["settings"]} [settings]
   */
  keepTokenizer(source, settings) {
    if (source.kind === "example" || this.#unfit.has(source.hash)) return;
    if (source.files.every(({ blob }) => blob.size <= shelf.LARGEST_FILE)) {
      this.#add(shelf.tokenizerItem(source, settings));
    } else {
      this.#unfit.add(source.hash);
      warnOfTokenizer(source.name, "it is over the limit of 300 MB");
    }
  }

  /** Resolves when all that was given so far is written, or has failed. */
  async whenWritten() {
    await this.#writing;
  }

  /** Drop what is not written yet, and start afresh. True if a write was under way. */
  async discard() {
    const wasWriting = this.#writing !== null;
    this.#waiting.clear();
    await this.#writing;
    this.#unfit.clear();
    this.#complaint = "";
    return wasWriting;
  }

  /** @param {Inputs} inputs They go to Recent. */
  keepText(inputs) {
    if (ownText(inputs)) this.#add(shelf.textItem(inputs));
  }

  /** @param {Item} item */
  #add(item) {
    this.#waiting.set(item.entry.id, item);
    this.#writing ??= this.#bench.track(this.#writeAll());
  }

  async #writeAll() {
    // What one action adds is written together.
    await null;
    while (this.#waiting.size > 0) {
      const items = [...this.#waiting.values()];
      this.#waiting.clear();
      await shelf.store(items).then(
        () => this.#complain(""),
        () => this.#writeSingly(items),
      );
    }
    this.#writing = null;
  }

  /**
   * There may be room for some of them, and the workspace comes first.
   * @param {Item[]} items
   */
  async #writeSingly(items) {
    let reason = "";
    for (const item of items.toReversed()) {
      const { entry } = item;
      await shelf.store([item]).catch((error) => {
        if ("description" in entry && !reason) {
          this.#unfit.add(entry.id);
          // A link or a workspace names its preset, which the site then gives again.
          if (entry.description.kind === "preset") return;
          warnOfTokenizer(entry.description.name, reasonFor(error));
        } else if (entry.kind !== "text") {
          reason = reasonFor(error);
        }
      });
    }
    this.#complain(reason);
  }

  /** @param {string} reason Why the workspace was not saved; empty if it was. */
  #complain(reason) {
    if (reason === this.#complaint) return;
    this.#complaint = reason;
    if (!reason) return clearNotice("unsaved");
    showNotice("unsaved", `Your work will not survive a reload: ${reason}.`, { warn: true });
  }
}

/**
 * @param {string} name
 * @param {string} reason
 */
function warnOfTokenizer(name, reason) {
  showNotice("unsaved-tokenizer", `${name} will not survive a reload: ${reason}.`, { warn: true });
}

/** @param {Error | null} error */
function reasonFor(error) {
  if (error?.name === "QuotaExceededError") return "this browser’s storage is full";
  return "this browser’s storage is blocked or out of order";
}

/**
 * @param {Inputs} before
 * @param {Inputs} after
 */
function isMostlyGone(before, after) {
  /** Turning Pair on or off only moves the second text. @param {Inputs} inputs */
  const texts = (inputs) => ({ ...inputs, pair: secondText(inputs), held_pair: "" });
  return Object.entries(texts(before)).some(([name, old]) => {
    const now = Reflect.get(texts(after), name) ?? "";
    if (typeof old !== "string" || old.length < WORTH_KEEPING || old === now) return false;
    // Any smaller edit leaves the first or the last quarter of the text as it was.
    const quarter = Math.floor(old.length / 4);
    return !now.startsWith(old.slice(0, quarter)) && !now.endsWith(old.slice(-quarter));
  });
}
