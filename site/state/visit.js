// Puts a workspace on the page when the address changes, and has its changes saved in its place.

/** @import { Inputs, Site } from "../types.js" */
/** @import { Arrival, Stored } from "./arrival.js" */
/** @import { Autosave, Place } from "./autosave.js" */
/** @import { Workbench } from "./workbench.js" */
import { clearNotice, clearNotices, showNotice } from "../panels/messages.js";
import { reserveNames } from "../sources/source.js";
import { pushPlainAddress, showAddress } from "./address.js";
import { firstArrival, linkArrival, ownArrival, readStorage, workBesideLink } from "./arrival.js";
import { lostContent, ownContent, ownText, SAMPLE } from "./inputs.js";
import { StandIn } from "./stand-in.js";
import * as tab from "./storage/browser-tab.js";
import * as shelf from "./storage/shelf.js";
import { markSlowWork } from "./unfinished.js";
import { workspaceOn } from "./workspace.js";

const CUT_SHORT =
  "This link has lost its end, so its text or settings may be incomplete. Ask for it again.";

export class Visit {
  #bench;
  #autosave;
  #standIn;
  /** Null until the first workspace is on the page. @type {Place | null} */
  #place = null;
  /** The page shows the user's own workspace, and they have changed it in this visit. */
  #own = false;
  /** That workspace while a link is shown, since storage may be blocked or full. @type {Arrival | null} */
  #left = null;
  /** The page shows a link, changed or not. */
  #linked = false;
  #turn = 0;

  /**
   * @param {Workbench} bench
   * @param {Autosave} autosave
   * @param {Promise<Site>} site
   */
  constructor(bench, autosave, site) {
    this.#bench = bench;
    this.#autosave = autosave;
    this.#standIn = new StandIn(bench, site);
    bench.edited.on(() => this.#save());
    // A link's preset is kept although the link is not, so that the link opens offline too.
    bench.tokenizerChanged.on(
      ({ source }) => source.kind === "preset" && autosave.keepTokenizer(source),
    );
    markSlowWork(bench, () => this.#place?.id);
    addEventListener("hashchange", () => bench.track(this.arrive()));
    tab.otherTabs.addEventListener("message", ({ data }) => {
      if (data === "forget") bench.track(this.#startAfresh(false));
    });
  }

  /** Open the workspace that the address names. */
  async arrive() {
    const turn = ++this.#turn;
    await this.#autosave.whenWritten();
    const stored = await readStorage();
    const arrival = await this.#find(stored);
    if (!arrival || turn !== this.#turn) return;
    const entered = this.#enter(arrival);
    if (arrival.isCutShort) showNotice("address", CUT_SHORT, { warn: true });
    if (arrival.place.kind === "copy" && !tab.FRAMED) this.#offerWayBack(stored);
    await entered;
  }

  /** Remove all that is stored, and empty every open tab. */
  async forget() {
    tab.otherTabs.postMessage("forget");
    await this.#startAfresh(true);
  }

  /** @param {boolean} here Whether Forget was clicked in this tab. */
  async #startAfresh(here) {
    this.#turn++;
    const arrival = await firstArrival();
    this.#bench.forgetting.emit();
    const discarded = this.#autosave.discard();
    clearNotices();
    reserveNames([]);
    showAddress(null);
    const entered = this.#enter(arrival);
    [this.#own, this.#left] = [false, null];
    // What another tab was writing when it was told may have landed after the clearing.
    if ((await discarded) || here) await shelf.forget();
    showNotice("forgotten", "Your texts, settings and tokenizers are gone from this browser.");
    await entered;
  }

  /**
   * Null if the page should stay as it is.
   * @param {Stored} stored
   * @returns {Promise<Arrival | null>}
   */
  async #find(stored) {
    clearNotice("address");
    try {
      const link = await linkArrival(stored, this.#own || this.#left !== null);
      // A tab that has no work of its own would come back to the sample, and not to the user's.
      if (link && !stored.own) tab.setOwnId(null);
      if (link) return link;
    } catch (error) {
      showNotice("address", /** @type {Error} */ (error).message, { warn: true });
      if (this.#place) return null;
    }
    return this.#own ? null : (this.#left ?? ownArrival(stored, this.#linked));
  }

  /** @param {Arrival} arrival */
  async #enter({ workspace, place, linked = false, copiedAt, unfinished = false, source }) {
    const bench = this.#bench;
    const first = this.#place === null;
    const atHand = [source, bench.loaded?.source].filter((each) => each !== undefined);
    // What was typed or set while the page started is newer than anything else.
    const typed = first ? ownContent(bench.inputs) : {};
    if (!first) bench.touched.clear();
    const changed = Object.keys(typed).length > 0 || bench.touched.size > 0;
    const inputs = { ...workspace.inputs, ...typed };
    // The sample would end up in the middle of what is about to be typed.
    if (first && inputs.text === SAMPLE.text && document.activeElement?.closest(".text-box")) {
      inputs.text = "";
    }

    this.#moveTo(place);
    this.#linked = linked;
    if (!linked) tab.setOwnId(place.id);
    if (unfinished) tab.markUnfinished(place.id, true);
    bench.restore({ ...workspace, inputs });
    for (const key of ["beside", "typed-over", "shared"]) clearNotice(key);
    if (changed) {
      this.#save();
      this.#offerTypedOver(workspace.inputs, Object.keys(typed));
    } else if (copiedAt !== undefined) {
      // The copy is stored at once, or a reload would bring what the other tab has done since.
      this.#save(copiedAt);
    }
    await this.#standIn.open(workspace.tokenizer, { linked, unfinished, atHand });
    await bench.tokenizer.whenOpened();
  }

  /** @param {Place} place */
  #moveTo(place) {
    const bench = this.#bench;
    const returning = this.#left?.place === place;
    if (this.#own && this.#place) {
      const source = bench.loaded?.source;
      this.#left = { workspace: workspaceOn(bench), place: this.#place, source };
    } else if (returning) {
      this.#left = null;
    }
    this.#own = returning;
    this.#place = place;
  }

  /**
   * The user is probably still typing, so this offer outlasts their next keys, unlike other Undos.
   * @param {Inputs} saved
   * @param {string[]} typed The names of the inputs that were typed over it.
   */
  #offerTypedOver(saved, typed) {
    const bench = this.#bench;
    const lost = lostContent(saved, saved, bench.inputs);
    if (!lost) return;
    this.#autosave.keepText(saved);
    const whose = this.#linked ? "the link’s" : "your saved";
    const earlier = Object.fromEntries(typed.map((name) => [name, Reflect.get(saved, name)]));
    const undo = () => bench.replace(earlier, `The earlier ${lost}`);
    const message = `What you entered while the page started has replaced ${whose} ${lost}.`;
    showNotice("typed-over", message, { actions: { Undo: undo } });
  }

  /** @param {Stored} stored */
  #offerWayBack(stored) {
    const inMemory = (this.#left ?? stored.unmigrated)?.workspace;
    const length = inMemory ? ownText(inMemory.inputs).length : workBesideLink(stored)?.length;
    if (length === undefined) return;
    const back = () => {
      pushPlainAddress();
      this.#bench.track(this.arrive());
    };
    showNotice("beside", "You opened a link. Your own work is kept beside it.", {
      actions: { [`Back to my own ${length > 0 ? "text" : "settings"}`]: back },
    });
  }

  /** @param {number} [at] */
  #save(at) {
    const place = this.#place;
    if (!place) return;
    for (const key of ["forgotten", "shared"]) clearNotice(key);
    this.#own = place.kind === "workspace";
    if (this.#own) tab.setOwnId(place.id);
    showAddress(place.kind === "copy" ? place.id : null);
    this.#autosave.save(place, at);
  }
}
