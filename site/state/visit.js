// What a visit opens on (a link, the last visit, or the example), and what it leaves for the next.

/** @import { Inputs, Site, Source } from "../types.js" */
/** @import { Shared } from "./share-link.js" */
/** @import { Workbench } from "./workbench.js" */
import { clearNotice, showNotice } from "../panels/messages.js";
import { exampleSource, presetSource } from "../sources/download.js";
import { hubSource } from "../sources/hub.js";
import { isSample, SAMPLE } from "./sample.js";
import { readFragment } from "./share-link.js";
import * as storage from "./storage.js";

// Before the Stop button shows, so whoever reloads in its place is safe.
const SLOW_MILLISECONDS = 300;

export class Visit {
  #bench;
  /** Storage holds these inputs, or need not. @type {Inputs | null} */
  #savedInputs = null;
  /** The tokenizer that a reload would bring back; null for the example. @type {Source | null} */
  #savedSource = null;
  #saving = false;
  #restoring = true;
  /** How many of the start and the links are still setting the inputs. */
  #arriving = 1;
  #slowTimer = 0;
  /** @type {unknown} */
  #timedJob = null;

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    bench.inputsChanged.on(() => this.#saveInputs());
    bench.inputsChanged.on(() => this.#arriving === 0 && leaveLink());
    bench.settled.on((drawn) => this.#saveTokenizer(drawn));
    bench.activity.on(() => this.#timeWork());
  }

  /** @param {Site} site */
  async begin(site) {
    const bench = this.#bench;
    const [inputs, source] = await Promise.all([storage.storedInputs(), storage.storedTokenizer()]);
    const shared = this.#readLink();
    const unfinished = storage.wasUnfinished();
    this.#savedSource = source;
    // What was typed or chosen while the page started is newer than anything else.
    const { text, pair, settings } = shared?.inputs ?? inputs ?? SAMPLE;
    const typed = bench.inputs;
    // The sample would end up in the middle of what is about to be typed.
    const aboutToType = !shared && !inputs && document.activeElement?.id === "text";
    bench.restore({
      text: typed.text || (aboutToType ? "" : text),
      pair: typed.pair ?? pair,
      settings,
    });
    this.#restoring = false;
    this.#saveInputs();
    addEventListener("hashchange", () => {
      const next = this.#readLink();
      if (next) this.#openLink(site, next, bench.inputs, bench.loaded?.source ?? null);
    });

    if (bench.opening || bench.loaded) {
      await bench.whenOpened();
    } else if (shared) {
      await this.#openLink(site, shared, inputs, unfinished ? null : source, typed.text);
    } else if (unfinished) {
      await this.#openWarily(source, settings);
    } else {
      const loaded = await bench.open(() => source ?? exampleSource(), inputs ? { settings } : {});
      // Loading makes a copy of the files, which storage need not be given again.
      if (loaded && source) this.#savedSource = loaded.source;
    }
    await bench.whenOpened();
    if (!bench.loaded && bench.engine.alive) await bench.open(exampleSource, { recovering: true });
    this.#arriving--;
  }

  async forget() {
    this.#restoring = true;
    this.#bench.forgetting.emit();
    this.#bench.edit(SAMPLE);
    await this.#bench.open(exampleSource);
    await storage.forget().catch(() => {});
    this.#savedSource = null;
    this.#restoring = false;
    leaveLink();
    clearNotice("link");
    clearNotice("unfinished");
    showNotice("forgotten", "Your text, settings and tokenizer are gone from this browser.");
  }

  #readLink() {
    try {
      return readFragment(location.hash);
    } catch (error) {
      showNotice("link", /** @type {Error} */ (error).message, { warn: true });
      return null;
    }
  }

  /**
   * @param {Site} site
   * @param {Shared} shared
   * @param {Inputs | null} before
   * @param {Source | null} last
   * @param {string} [typed]
   */
  async #openLink(site, { inputs, tokenizer: { kind, name } }, before, last, typed) {
    const bench = this.#bench;
    const { settings } = inputs;
    const preset = kind === "preset" && site.presets.find((each) => each.name === name);
    const known = last?.kind === kind && last.name === name ? last : null;
    const available = known || preset || kind === "example";
    this.#arriving++;
    bench.edit({ text: typed || inputs.text, pair: inputs.pair });
    const opened = bench.open(
      (transfer) => known ?? (preset ? presetSource(preset, transfer) : exampleSource()),
      { settings: available ? settings : { ...settings, pad_token: SAMPLE.settings.pad_token } },
    );

    /** @type {Record<string, () => void>} */
    const actions = {};
    const { hub } = site;
    if (!available && kind === "hub" && hub) {
      actions["Load it from the Hub"] = () => {
        bench.open((transfer) => hubSource(hub, name, transfer), { settings });
      };
    }
    const displaced = before && (before.text !== inputs.text || (last && !known));
    if (displaced) {
      actions["Back to my own text"] = () => {
        bench.edit(before);
        bench.open(() => last ?? exampleSource(), { settings: before.settings });
      };
    }
    const made = `This link was made with the tokenizer “${name}”.`;
    if (!available) {
      showNotice("link", `${made} The example stands in for it.`, { warn: true, actions });
    } else if (displaced && kind === "files") {
      showNotice("link", `${made} Your own file of that name is open.`, { warn: true, actions });
    } else if (displaced) {
      showNotice("link", "You opened a link.", { actions });
    }
    await opened;
    this.#arriving--;
    const { text, pair } = bench.inputs;
    if (text !== inputs.text || pair !== inputs.pair) leaveLink();
  }

  /**
   * The last visit ended in the middle of slow work, which must not simply start again.
   * @param {Source | null} source
   * @param {Inputs["settings"]} settings
   */
  async #openWarily(source, settings) {
    const bench = this.#bench;
    if (source) {
      const again = () => bench.open(() => source, { settings });
      const message = `${source.name} did not finish last time, so the example is open instead.`;
      showNotice("unfinished", message, { warn: true, actions: { "Load it again": again } });
      await bench.open(exampleSource);
    } else if (await bench.open(exampleSource, { settings, run: false })) {
      bench.pause("This text did not finish last time, so it has not been encoded.");
    }
  }

  /** One write at a time, and always of the newest inputs. */
  #saveInputs() {
    const bench = this.#bench;
    if (this.#restoring || this.#saving || bench.inputs === this.#savedInputs) return;
    clearNotice("forgotten");
    this.#saving = true;
    const write = async () => {
      while (this.#savedInputs !== bench.inputs && !this.#restoring) {
        this.#savedInputs = bench.inputs;
        // Any other tokenizer would come back with the settings that its file stores.
        const kind = (bench.loaded?.source ?? this.#savedSource)?.kind ?? "example";
        if (kind === "example" && isSample(bench.inputs))
          await storage.dropInputs().catch(() => {});
        else await storage.storeInputs(bench.inputs).catch((error) => unsaved("Your text", error));
      }
      this.#saving = false;
    };
    bench.track(write());
  }

  /**
   * Only a tokenizer that has come through an encoding is kept.
   * @param {boolean} drawn
   */
  async #saveTokenizer(drawn) {
    const source = this.#bench.loaded?.source;
    if (source && drawn && !this.#restoring && !this.#isSaved(source)) {
      this.#savedSource = source.kind === "example" ? null : source;
      await storage.storeTokenizer(source).catch((error) => unsaved(source.name, error));
    }
    if (!drawn) storage.markUnfinished(false);
  }

  /** @param {Source} source */
  #isSaved(source) {
    return this.#savedSource ? this.#savedSource === source : source.kind === "example";
  }

  /** Mark slow work on what a reload would bring back. */
  #timeWork() {
    const { engine, loaded } = this.#bench;
    const job = engine.started ? engine.running : null;
    if (job === this.#timedJob) return;
    this.#timedJob = job;
    clearTimeout(this.#slowTimer);
    if (!job && this.#bench.hasResult) storage.markUnfinished(false);
    const source = job?.load?.source ?? loaded?.source;
    if (!job || job.options.guest || job.options.quiet || !source || !this.#isSaved(source)) return;
    if (job.load && source.kind === "example") return;
    this.#slowTimer = setTimeout(() => storage.markUnfinished(true), SLOW_MILLISECONDS);
  }
}

/** A link that no longer says what is on the page would undo the user's changes on reload. */
function leaveLink() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

/**
 * @param {string} what
 * @param {Error} error
 */
function unsaved(what, error) {
  showNotice("unsaved", `${what} will not survive a reload: ${error?.message || "no storage"}.`, {
    once: true,
  });
}
