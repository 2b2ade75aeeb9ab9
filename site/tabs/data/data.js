/** @import { DataRow, DataSample } from "../../requests.js" */
/** @import { Context, InputChanges, Loaded } from "../../types.js" */
/** @import { Tab } from "../parts.js" */
import { element } from "../../widgets/dom.js";
import { asker } from "../parts.js";
import { controls } from "./controls.js";
import { reportView } from "./report.js";
import { AuditRun } from "./run.js";
import { statusBar } from "./status-bar.js";

// A data set this small is read again for each new maximum length, without being asked.
const FEW_TOKENS = 500_000;
// These requests are about the file, so an edit of the text above does not make them stale.
const KEEP = { keep: true };

/**
 * Decides when the files are read, and joins the tab's parts.
 * @param {Context} context
 * @param {() => void} show
 * @returns {Tab}
 */
export function makeTab(context, show) {
  /** @type {File[]} */
  let files = [];
  /** @type {AuditRun | null} */
  let run = null;
  /** What the run's ids depend on, to tell when that has changed. @type {unknown[]} */
  let basis = [];

  const { ask, problem } = asker(context);
  const bar = statusBar({ onFiles: open, onStop: () => run?.stop(), onAgain: start });
  const settings = controls({
    onReadAgain: start,
    onLength: tryLength,
    onLengthChosen: lengthChosen,
    onBatchSize: () => run?.report && drawReport(run),
  });
  const report = reportView({
    onMove: settings.setMaxLength,
    onRelease: lengthChosen,
    onRow: openRow,
    onDownload: download,
  });
  const panel = element("div", { class: "panel" }, bar.view, settings.view, bar.failure, problem);
  panel.append(report.view);

  /** @param {File[]} chosen */
  function take(chosen) {
    run?.abandon();
    [files, run, basis] = [chosen, null, []];
    problem.textContent = "";
    settings.reset(files.length > 0);
    report.clear();
    bar.draw(files, null);
  }

  /** @param {File[]} chosen */
  function open(chosen) {
    const length = settings.values().maxLength ?? context.inputs().settings.max_length;
    take(chosen);
    settings.setMaxLength(length);
    show();
  }

  /** The main tokenizer, then those of Compare if they are wanted. */
  async function tokenizers() {
    const others = await context.slots();
    const main = context.tokenizer();
    settings.offerOthers(others.size);
    /** @type {[string, Loaded][]} */
    const all = main ? [["main", main], ...(settings.values().withOthers ? others : [])] : [];
    const { template, settings: shared } = context.inputs();
    const now = [template, shared.lowercase, shared.reader, ...all.map(([, { source }]) => source)];
    return { all, template, now };
  }

  async function refresh() {
    if (files.length === 0) return;
    const { now } = await tokenizers();
    if (now.length !== basis.length || now.some((part, at) => part !== basis[at])) start();
  }

  async function start() {
    const { all, template, now } = await tokenizers();
    if (all.length === 0 || files.length === 0) return;
    /** @type {[string, string][]} */
    const slots = all.map(([slot, { source }]) => [slot, source.name]);
    const own = new AuditRun(context, { ...settings.values(), files, slots, template });
    run?.abandon();
    [run, basis] = [own, now];
    problem.textContent = "";
    report.outdate();
    bar.draw(files, own);
    await own.read({
      onFields: settings.offerFields,
      onProgress: bar.advance,
      onRows: () => drawReport(own),
    });
    if (run !== own) return;
    // The rows of an earlier reading would pass for those of this one.
    if (!own.report) report.clear();
    bar.draw(files, own);
    lengthChosen();
  }

  /** @param {AuditRun} own */
  async function drawReport(own) {
    const args = { batch_size: settings.values().batchSize };
    const found = await ask("data.report", args, own.options);
    if (!found || run !== own) return;
    const isNew = report.view.hidden;
    own.report = found;
    report.draw(found, own.order);
    await tryLength();
    if (isNew && !panel.hidden) panel.parentElement?.scrollIntoView({ block: "nearest" });
  }

  async function tryLength() {
    const { maxLength, batchSize } = settings.values();
    report.mark(maxLength);
    if (!run?.report) return;
    const args = { max_length: maxLength, batch_size: batchSize };
    const sentences = await ask("data.try_length", args, run.options);
    if (sentences || problem.textContent) report.drawCost(sentences ?? [], maxLength);
  }

  function lengthChosen() {
    if (run?.state !== "complete" || (run.report?.tokens ?? 0) > FEW_TOKENS) return;
    if (run.order.maxLength !== settings.values().maxLength) start();
  }

  /**
   * @param {string} finding
   * @param {DataRow} listed
   */
  async function openRow(finding, { file, row }) {
    const sample = await ask("data.sample", { file, row, finding }, KEEP);
    if (sample) context.replaceInputs(inputsFor(sample), `Row ${row}`);
  }

  /** @param {"json" | "csv"} format */
  async function download(format) {
    const complete = run?.state === "complete";
    const args = { format, complete, batch_size: settings.values().batchSize };
    const content = await ask("data.download", args, KEEP);
    if (content) context.download(`audit${complete ? "" : "-partial"}.${format}`, content);
  }

  context.onDataFiles(open);
  context.onForget(() => {
    if (run) context.request("data.forget", {}, KEEP);
    take([]);
  });
  take([]);

  return {
    id: "data",
    title: "Data",
    hint: "Count a training file’s tokens and find its broken rows. Nothing is uploaded.",
    panel,
    refresh,
  };
}

/**
 * The inputs under which the first screen encodes a row as the audit did.
 * @param {DataSample} sample
 * @returns {InputChanges}
 */
function inputsFor({ kind, content }) {
  if (kind === "chat") return { mode: "chat", conversation: content, generation_prompt: false };
  // Decoded ids hold their special tokens already.
  const settings = { special_tokens: kind === "text", batch: false };
  return { text: content, pair: null, settings };
}
