// Opens a workspace's tokenizer. Where that cannot be done, the example stands in, the settings
// stay as they are, and a notice says how to get the real one.

/** @import { Description, Source } from "../sources/source.js" */
/** @import { Site } from "../types.js" */
/** @import { Fetcher } from "./loading.js" */
/** @import { Workbench } from "./workbench.js" */
import { clearNotice, showNotice } from "../panels/messages.js";
import { exampleSource } from "../sources/download.js";
import { hubSource } from "../sources/hub.js";
import { linkedHash, untaggedName } from "../sources/source.js";
import { fetcherFor, isMatch } from "./finding.js";
import { usesOwnTemplate } from "./inputs.js";
import { KEEP_SETTINGS } from "./main-tokenizer.js";
import { catalogue, storedSource } from "./storage/shelf.js";

const NOTICES = ["link", "unfinished"];

/**
 * @typedef {object} Circumstances
 * @property {boolean} linked The workspace is a link's.
 * @property {boolean} unfinished The last visit ended in the middle of encoding it.
 * @property {Source[]} atHand
 */

export class StandIn {
  #bench;
  #site;
  /** The tokenizer that the user may bring, until they do or turn to another. @type {Description | null} */
  #expected = null;
  #made = "";
  #turn = 0;

  /**
   * @param {Workbench} bench
   * @param {Promise<Site>} site
   */
  constructor(bench, site) {
    this.#bench = bench;
    this.#site = site;
    bench.tokenizer.isExpected = (source) => {
      return (
        this.#expected !== null && (source.kind === "files" || isMatch(source, this.#expected))
      );
    };
    bench.tokenizerChanged.on(({ source }) => bench.tokenizer.awaited || this.#judge(source));
  }

  /**
   * @param {Description} wanted
   * @param {Circumstances} circumstances
   */
  async open(wanted, { linked, unfinished, atHand }) {
    const { tokenizer, engine } = this.#bench;
    const turn = ++this.#turn;
    const isStillAwaited = () => turn === this.#turn && tokenizer.awaited !== null && engine.alive;
    this.#expected = null;
    this.#made = `${linked ? "This link" : "Your work"} was made with the tokenizer “${wanted.name}”`;
    NOTICES.forEach(clearNotice);
    const fetcher = await fetcherFor(wanted, atHand, this.#site);
    // A file that was picked while the page started goes first.
    if (!tokenizer.loaded) await tokenizer.whenOpened();
    if (!isStillAwaited()) return;

    // The example would stand in with the user's template, and that may be what hung.
    const wary = unfinished && wanted.kind !== "example" && !usesOwnTemplate(this.#bench.inputs);
    if (fetcher && !wary) {
      const keepError = !tokenizer.loaded;
      const options = { settings: KEEP_SETTINGS, keepError, run: !unfinished };
      const loaded = await tokenizer.open(fetcher, { ...options, as: "restored" });
      if (loaded && unfinished) {
        this.#bench.pause("This text did not finish last time, so it has not been encoded.");
      } else if (
        loaded &&
        wanted.kind === "files" &&
        linkedHash(loaded.source) !== linkedHash(wanted)
      ) {
        this.#warnOfConfigs(loaded.source);
      }
      await tokenizer.whenOpened();
      if (!isStillAwaited()) return;
    }

    this.#expected = wanted;
    const keepError = fetcher !== null || !tokenizer.loaded;
    tokenizer.open(exampleSource, { as: "stand-in", settings: KEEP_SETTINGS, keepError });
    if (!fetcher) return this.#askFor(wanted);
    const what = wary ? "did not finish last time" : "was not loaded";
    showNotice("unfinished", `${wanted.name} ${what}, so the example is open instead.`, {
      warn: true,
      actions: { "Load it again": () => this.#choose(fetcher) },
    });
  }

  /** @param {Description} wanted */
  async #askFor(wanted) {
    const site = await this.#site;
    const { tokenizers } = await catalogue();
    /** @type {Record<string, () => void>} */
    const actions = {};
    if (wanted.kind === "hub" && site.hub) {
      actions["Load it from the Hub"] = () => {
        const { kind: _, name, hash: __, unfetched: ___, ...options } = wanted;
        this.#choose(async (transfer) => ({
          ...(await hubSource(this.#bench.engine, site, name, transfer)),
          ...options,
        }));
      };
    }
    // A link of version 1 has only a name to go by, so the choice is left to the user.
    const namesake = tokenizers.find((each) => untaggedName(each.description) === wanted.name);
    if (wanted.kind === "files" && !wanted.hash && namesake) {
      const { description } = namesake;
      actions[`Use my ${description.name}`] = () => this.#choose(() => storedSource(description));
    }
    const advice = "The example stands in for it. Open its files, and the settings will stay.";
    if (this.#expected === wanted)
      showNotice("link", `${this.#made}. ${advice}`, { warn: true, actions, stays: true });
  }

  /** @param {Fetcher} fetcher */
  #choose(fetcher) {
    this.#bench.tokenizer.open(fetcher, { settings: KEEP_SETTINGS });
  }

  /**
   * Say whether the tokenizer that the user has opened is the one that was expected.
   * @param {Source} source
   */
  #judge(source) {
    const expected = this.#expected;
    NOTICES.forEach(clearNotice);
    if (
      expected?.kind !== "files" ||
      source.kind !== "files" ||
      linkedHash(source) === linkedHash(expected)
    ) {
      this.#expected = null;
    } else if (isMatch(source, expected)) {
      this.#warnOfConfigs(source);
    } else if (expected.hash) {
      const message = `${this.#made}, and ${source.name} is a different file. The settings were kept.`;
      showNotice("link", message, { warn: true });
    } else {
      this.#expected = null;
      const doubt = `There is no telling whether ${source.name} is the same file.`;
      showNotice("link", `${this.#made}. ${doubt} The settings were kept.`);
    }
  }

  /** @param {Source} source */
  #warnOfConfigs(source) {
    const doubt = "has the same vocabulary but not the same config files, which can change the ids";
    showNotice("link", `${this.#made}. Your ${source.name} ${doubt}.`, { warn: true });
  }
}
