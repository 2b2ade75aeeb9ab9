// The ways back to earlier work: Undo after a text is replaced, and the Recent list.

/** @import { Autosave } from "../state/autosave.js" */
/** @import { TextEntry, TokenizerEntry } from "../state/storage/catalogue.js" */
/** @import { Workbench } from "../state/workbench.js" */
/** @import { Inputs } from "../types.js" */
import { contentOf, filledIn, lostContent, ownContent, ownText } from "../state/inputs.js";
import { KEPT_OF_EACH, textFacts } from "../state/storage/catalogue.js";
import { catalogue, storedSource, storedWorkspace } from "../state/storage/shelf.js";
import { counted } from "../widgets/counts.js";
import { button, byId, element } from "../widgets/dom.js";
import { clearNotice, showNotice } from "./messages.js";

/**
 * What was replaced, what took its place, and the settings that it changed, as they were.
 * @typedef {{own: Inputs, shown: Inputs, settings: Partial<Inputs["settings"]>, message: string}} Offer
 */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Workbench} bench */
export function mountUndoOfText(bench) {
  /** @type {Offer | null} */
  let offer = null;
  /** The last offer, while the change that ended it may yet be another replacement. @type {Offer | null} */
  let ended = null;

  bench.inputsChanged.on((inputs) => {
    ended = null;
    if (!offer || ownText({ ...inputs, mode: offer.shown.mode }) === ownText(offer.shown)) return;
    [ended, offer] = [offer, null];
    clearNotice("replaced");
  });
  bench.replaced.on(({ before, by }) => {
    // After one file upon another, Undo still gives what the user wrote.
    const earlier = offer ?? ended;
    const theirs = earlier?.own ?? before;
    const lost = lostContent(theirs, before, bench.inputs);
    // A replacement that takes nothing more of theirs leaves the earlier offer standing.
    const message = lost ? `${by} has replaced your ${lost}.` : earlier?.message;
    if (!message) return;
    const shown = bench.inputs;
    const own = lost ? theirs : { ...theirs, ...filledIn(theirs, before, shown) };
    const changed = Object.entries(before.settings).filter(([name, value]) => {
      return Reflect.get(shown.settings, name) !== value;
    });
    const settings = { ...Object.fromEntries(changed), ...earlier?.settings };
    offer = { own, shown, settings, message };
    const undo = () => bench.edit({ ...own, settings: { ...bench.inputs.settings, ...settings } });
    showNotice("replaced", message, { actions: { Undo: undo } });
  });
}

/**
 * @param {Workbench} bench
 * @param {Autosave} autosave
 */
export function mountRecent(bench, autosave) {
  const list = byId("recent");
  byId("recent-bound").textContent =
    `Besides what open tabs use, this browser keeps the last ${KEPT_OF_EACH} of each: your tokenizers, ` +
    "presets, replaced texts, closed tabs and links that you changed.";
  list.addEventListener("beforetoggle", (event) => {
    if (event.newState === "open") bench.track(draw());
    else for (const id of ["recent-tokenizers", "recent-texts"]) byId(id).replaceChildren();
  });
  bench.forgetting.on(() => list.hidePopover());

  async function draw() {
    await autosave.whenWritten();
    const { texts, tokenizers } = await catalogue();
    const others = tokenizers.filter(({ id }) => id !== bench.loaded?.source.hash);
    const { digest: shown } = textFacts(bench.inputs);
    const distinct = texts.filter(({ digest, length }, at) => {
      return (
        length > 0 && digest !== shown && texts.findIndex((each) => each.digest === digest) === at
      );
    });
    fill("recent-tokenizers", others.map(tokenizerChoice));
    fill("recent-texts", distinct.map(textChoice));
  }

  /** @param {TokenizerEntry} entry */
  function tokenizerChoice({ description, fileNames, settings, at }) {
    return choice(
      description.name,
      `${counted(fileNames.length, "file")} · ${WHEN.format(at)}`,
      () => {
        // These two say how to read the text, and do not go with a tokenizer.
        const { batch, special_tokens } = bench.inputs.settings;
        const last = settings && (() => ({ ...settings, batch, special_tokens }));
        return bench.tokenizer.open(() => storedSource(description), { settings: last });
      },
    );
  }

  /** @param {TextEntry} entry */
  function textChoice({ id, preview, at }) {
    return choice(preview.trim() || "(white space)", WHEN.format(at), async () => {
      const stored = await storedWorkspace(id);
      if (!stored) throw new Error("That text is no longer stored.");
      const settings = { batch: stored.inputs.settings.batch };
      const content = contentOf(stored.inputs);
      // Data mode would not show it.
      if (content.mode === "data") content.mode = ownContent(stored.inputs).text ? "text" : "chat";
      bench.replace({ ...content, settings }, "A recent text");
    });
  }

  /**
   * @param {string} label
   * @param {string} detail
   * @param {() => Promise<unknown>} take
   */
  function choice(label, detail, take) {
    const made = button("", () => {
      list.hidePopover();
      bench.track(take());
    });
    made.append(element("bdi", {}, label), element("span", { class: "muted" }, detail));
    return element("li", {}, made);
  }
}

/**
 * @param {string} id
 * @param {HTMLElement[]} items
 */
function fill(id, items) {
  const none = element("li", { class: "muted" }, "No others yet.");
  byId(id).replaceChildren(...(items.length ? items : [none]));
}
