// Data mode. This decides when the files are read, and joins the mode's parts.

/** @import { Workbench } from "../state/workbench.js" */
import { MAIN } from "../engine/engine.js";
import { byId } from "../widgets/dom.js";
import { Audit } from "./audit.js";
import { controls } from "./controls.js";
import { downloadsView } from "./downloads.js";
import { reportView } from "./report.js";
import { rowBrowser } from "./row-browser.js";
import { statusBar } from "./status-bar.js";

// Up to so many tokens are read again for each new option, without being asked.
const FEW_TOKENS = 500_000;
const MILLISECONDS_AFTER_TYPING = 600;

/**
 * @param {Workbench} bench
 * @returns {(files: File[]) => Promise<void>} Opens a data set.
 */
export function mount(bench) {
  /** @type {File[]} */
  let files = [];
  /** @type {Audit | null} */
  let audit = null;
  /** What `audit` was started for. */
  let audited = { tokenizers: "", options: "" };
  let typing = 0;
  /** Lets the page's status be `ready` again. @type {(() => void) | null} */
  let release = null;

  const saved = bench.tabs.of("data");
  const bar = statusBar({ onStop: () => audit?.stop(), onAgain: () => follow({ again: true }) });
  const settings = controls({ onInput, onChange, onBatchSize });
  const rows = rowBrowser({
    onFilter: (filter) => report.light(filter),
    track: (work) => bench.track(work.finally(draw)),
  });
  const report = reportView(settings.batchSize, {
    onMove(length) {
      settings.setMaxLength(length);
      onInput();
    },
    onRelease: onChange,
    browse: rows.browse,
  });
  const downloads = downloadsView({
    batchSize: () => settings.values().batchSize,
    onActivity: draw,
  });
  const cards = [...report.cards, rows.card, downloads.card];
  for (const card of cards) card.classList.add("card", "data-only");
  byId("data-panel").append(bar.view, bar.failure, settings.view);
  byId("input-card").after(...cards);

  /** What the results depend on, in a form that can be compared. */
  function basis() {
    const { options, encoding, withOthers } = settings.values();
    const { lowercase, reader } = bench.inputs.settings;
    const { hash, split, name } = bench.loaded?.source ?? {};
    const others = withOthers ? bench.slots.descriptions : [];
    return {
      tokenizers: JSON.stringify([hash, split, name, lowercase, reader, others, options.template]),
      options: JSON.stringify([options, encoding]),
    };
  }

  function isCurrent() {
    const now = basis();
    return now.tokenizers === audited.tokenizers && now.options === audited.options;
  }

  function draw() {
    const current = isCurrent();
    const isShown = bench.inputs.mode === "data";
    settings.view.hidden = files.length === 0;
    bar.draw(files, audit, current);
    report.drawState(audit, current);
    rows.card.inert = !current || !rows.shows(audit);
    downloads.draw(current && audit?.report ? audit : null);
    holdStatus(isShown && (typing > 0 || audit?.state === "reading" || downloads.isWriting()));
  }

  /** @param {boolean} isBusy */
  function holdStatus(isBusy) {
    if (isBusy && !release) {
      bench.track(
        new Promise((resolve) => {
          release = () => resolve(null);
        }),
      );
    } else if (!isBusy) {
      release?.();
      release = null;
    }
  }

  function clearResults() {
    for (const card of cards) card.hidden = true;
    report.clear();
  }

  /** @param {File[]} chosen */
  function take(chosen) {
    audit?.abandon();
    [files, audit] = [chosen, null];
    settings.resetForFiles();
    clearResults();
    rows.clear();
    downloads.clear();
    draw();
  }

  function onInput() {
    clearTimeout(typing);
    typing = setTimeout(onChange, MILLISECONDS_AFTER_TYPING);
    draw();
    bench.track(tryLength());
  }

  function onChange() {
    clearTimeout(typing);
    typing = 0;
    saved.write(settings.saved());
    follow();
  }

  function onBatchSize() {
    saved.write(settings.saved());
    // A failure shows where the next reading or download meets it.
    if (audit?.report) bench.track(drawReport(audit).catch(() => {}));
  }

  /** Bring the results in line with the page. In another mode, that waits for this one. */
  function follow({ again = false } = {}) {
    settings.offerUsersTemplate(bench.inputs.template);
    settings.offerOthers(bench.slots.descriptions.length > 0);
    const isShown = bench.inputs.mode === "data" && files.length > 0;
    const following = isShown ? bench.track(startIfDue(again)) : Promise.resolve();
    draw();
    return following;
  }

  /** @param {boolean} again */
  async function startIfDue(again) {
    await bench.tokenizer.whenOpened();
    const others = settings.values().withOthers ? await bench.slots.all() : [];
    if (!bench.loaded) return;
    const choices = await bench.engine.request("data.choices", {}, { keep: true, guest: true });
    // A tokenizer that is on its way calls `follow` when it has come.
    if (!choices || files.length === 0 || bench.tokenizer.opening > 0) return;
    settings.offer(choices);
    const isCheap = (audit?.report?.tokens ?? 0) <= FEW_TOKENS;
    const isDue = basis().tokenizers !== audited.tokenizers || (isCheap && !isCurrent());
    if (again || !audit || isDue)
      start([...others].map(([slot, { source }]) => [slot, source.name]));
    else draw();
  }

  /** @param {[string, string][]} others The slot and the name of each of Compare's tokenizers. */
  async function start(others) {
    const { options, encoding, isUsersTemplate } = settings.values();
    const name = bench.loaded?.source.name ?? "";
    const means = `${name}${isUsersTemplate ? " and your chat template" : ""}`;
    const own = new Audit(bench.engine, {
      files,
      slots: [[MAIN, name], ...others],
      means,
      options,
      encoding,
    });
    audit?.abandon();
    [audit, audited] = [own, basis()];
    bar.advance(0);
    draw();
    await own.read({
      onFields: settings.offerFields,
      onProgress: bar.advance,
      onRows: () => drawReport(own),
    });
    if (own !== audit) return;
    // The results of an earlier reading would pass for those of this one.
    if (!own.report) clearResults();
    draw();
  }

  /** @param {Audit} own */
  async function drawReport(own) {
    own.report = await own.ask("data.report", { batch_size: settings.values().batchSize });
    report.draw(own, own.report);
    for (const card of cards) card.hidden = false;
    // The reading does not wait for a row that is far into the file.
    const showing = rows.draw(own, own.report).then(draw);
    if (bench.inputs.mode === "data") bench.track(showing);
    draw();
    await tryLength();
  }

  async function tryLength() {
    const { options, batchSize } = settings.values();
    report.mark(options.max_length);
    if (!audit?.report) return;
    const { max_length, too_long, keep } = options;
    const args = { max_length, too_long, keep, batch_size: batchSize };
    const sentences = await audit
      .ask("data.try_length", args, { key: "data.try_length" })
      .catch(() => []);
    if (options.max_length === settings.values().options.max_length) {
      report.drawCost(sentences, options.max_length);
    }
  }

  // Between two requests, the page's Stop has none to ask.
  byId("stop").addEventListener("click", () => {
    audit?.stop();
    downloads.stop();
  });
  bench.inputsChanged.on(() => void follow());
  bench.tokenizerChanged.on(() => void follow());
  bench.settled.on(() => void follow());
  saved.onReplace(() => settings.restore(saved.read()));
  bench.forgetting.on(() => {
    if (audit) bench.engine.request("data.forget", {}, { keep: true, guest: true });
    take([]);
  });
  settings.restore(saved.read());
  take([]);

  return (chosen) => {
    take(chosen);
    return follow();
  };
}
