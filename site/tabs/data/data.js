/** @import { DataReport, DataRow } from "../../requests.js" */
/** @import { Context, Loaded } from "../../types.js" */
/** @import { Tab } from "../parts.js" */
/** @import { Order } from "./reading.js" */
import { grouped } from "../../widgets/counts.js";
import { button, element } from "../../widgets/dom.js";
import { onPick } from "../../widgets/file-input.js";
import { asker, muted, well } from "../parts.js";
import { controls } from "./controls.js";
import { findingList } from "./findings.js";
import { histogram } from "./histogram.js";
import { reading } from "./reading.js";

// In milliseconds. A file that was read this quickly is read again for each new maximum length.
const QUICK = 2000;
const BETWEEN_DRAWINGS = 500;
// A tab's requests are about its file, so an edit of the text above does not make them stale.
const KEEP = { keep: true, quiet: true };

/**
 * One reading of the files.
 * @typedef {object} Run
 * @property {Order} order
 * @property {unknown[]} basis What its tokenizers were, to tell when they have changed.
 * @property {"reading" | "complete" | "stopped" | "failed"} state
 * @property {boolean} stopping
 * @property {number} milliseconds
 */

/**
 * @param {Context} context
 * @param {() => void} show
 * @returns {Tab}
 */
export function makeTab(context, show) {
  /** @type {File[]} */
  let files = [];
  /** @type {Run | null} */
  let run = null;

  const picker = element("input", { id: "data-file", type: "file", class: "visually-hidden" });
  picker.multiple = true;
  const status = element("p", { id: "data-status", class: "muted", role: "status" });
  const progress = element("progress", { "aria-label": "How much has been read" });
  const stop = button("Stop reading", () => {
    if (run) run.stopping = true;
  });
  const again = button("Check again", start);
  const failure = element("p", { id: "data-failure", class: "note bad", role: "status" });
  const { ask, problem } = asker(context);
  const settings = controls();

  const headline = element("h3", { id: "data-headline" });
  const notes = muted("");
  const spread = muted("");
  const cost = element("p", { id: "data-cost" });
  const chart = histogram((length) => {
    settings.inputs.maxLength.value = String(length);
    tryLength();
  }, lengthChosen);
  const lengths = element("div", { class: "panel" }, chart.view, cost, spread);
  const scope = element("p", { id: "data-scope", class: "muted" });
  const findings = findingList(openRow);
  const tables = element("div", { class: "panel" });
  const downloads = element("div", { class: "row" });
  downloads.append(
    button("Report as JSON", () => download("json")),
    button("Report as CSV", () => download("csv")),
  );
  const left = element("div", { class: "panel" }, element("h3", {}, "Findings"), scope);
  left.append(findings.view);
  const result = element("div", { class: "panel", id: "data-report" }, headline, notes, lengths);
  result.append(element("div", { class: "columns" }, left, tables), downloads);

  const opener = element("label", { class: "button" }, "Open a data file", picker);
  const bar = element("div", { class: "row" }, opener, status, progress, stop, again);
  const panel = element("div", { class: "panel" }, bar, settings.view, failure, problem, result);

  /** @param {File[]} chosen */
  function open(chosen) {
    files = chosen;
    run = null;
    const { field, encoding, maxLength } = settings.inputs;
    field.value = "";
    encoding.value = "";
    settings.offerFields([]);
    maxLength.value ||= String(context.inputs().settings.max_length ?? "");
    result.hidden = true;
    drawState();
    show();
  }

  /** The main tokenizer, then those of Compare if they are wanted. */
  async function tokenizers() {
    const others = await context.slots();
    const main = context.tokenizer();
    settings.othersLabel.hidden = others.size === 0;
    /** @type {[string, Loaded][]} */
    const all = main ? [["main", main], ...(settings.values().withOthers ? others : [])] : [];
    const basis = [context.inputs().settings.lowercase, ...all.map(([, { source }]) => source)];
    return { all, basis };
  }

  async function refresh() {
    if (files.length === 0) return;
    const { basis } = await tokenizers();
    const before = run?.basis ?? [];
    if (basis.length !== before.length || basis.some((part, at) => part !== before[at])) start();
  }

  async function start() {
    const { all, basis } = await tokenizers();
    if (all.length === 0 || files.length === 0) return;
    /** @type {[string, string][]} */
    const slots = all.map(([slot, { source }]) => [slot, source.name]);
    const order = { ...settings.values(), files, slots };
    /** @type {Run} */
    const own = { order, basis, state: "reading", stopping: false, milliseconds: 0 };
    run = own;
    failure.textContent = "";
    progress.value = 0;
    drawState();
    const began = performance.now();
    let drawn = began;
    let isFirst = true;
    /** @type {Run["state"]} */
    let state = "complete";
    try {
      for await (const fraction of reading(context, order, settings.offerFields)) {
        if (run !== own) return;
        if (own.stopping) {
          state = "stopped";
          break;
        }
        progress.value = fraction;
        if (performance.now() - drawn > BETWEEN_DRAWINGS) {
          await draw(own, isFirst);
          [drawn, isFirst] = [performance.now(), false];
          if (run !== own) return;
        }
      }
      if (run === own) await draw(own, isFirst);
    } catch (error) {
      if (run !== own) return;
      state = "failed";
      failure.textContent = error instanceof Error ? error.message : String(error);
      // Rows of this reading stay on show; those of an earlier one would pass for its own.
      if (isFirst) result.hidden = true;
    }
    if (run !== own) return;
    own.state = state;
    own.milliseconds = performance.now() - began;
    drawState();
  }

  /**
   * @param {Run} own
   * @param {boolean} isFirst
   */
  async function draw(own, isFirst) {
    const report = await ask("data.report", { batch_size: settings.values().batchSize }, KEEP);
    if (!report || run !== own) return;
    if (isFirst) findings.clear();
    headline.textContent = report.headline;
    headline.dataset.rows = String(report.rows);
    headline.dataset.tokens = String(report.tokens);
    notes.textContent = report.notes.join(" ");
    spread.textContent = `${report.spread}.`;
    lengths.hidden = report.bars.length === 0;
    chart.draw(report.bars);
    findings.draw(report.findings, own.order.files.length > 1);
    tables.replaceChildren(...drawTables(report));
    result.hidden = false;
    await tryLength();
  }

  async function tryLength() {
    const { maxLength, batchSize } = settings.values();
    chart.mark(maxLength);
    drawScope();
    if (result.hidden) return;
    const args = { max_length: maxLength, batch_size: batchSize };
    const sentences = await ask("data.try_length", args, KEEP);
    const hint = maxLength === null ? ["Drag the line to try a maximum length."] : [];
    if (sentences) cost.textContent = [...hint, ...sentences].join(" ");
  }

  function lengthChosen() {
    const isQuick = run?.state === "complete" && run.milliseconds < QUICK;
    if (isQuick && run?.order.maxLength !== settings.values().maxLength) start();
  }

  function drawScope() {
    if (!run) return;
    const used = run.order.maxLength;
    const length = used === null ? "no maximum length" : `a maximum length of ${grouped(used)}`;
    const found = findings.view.childElementCount > 0 ? "With" : "None, with";
    const isStale = used !== settings.values().maxLength;
    scope.textContent = `${found} ${length}.${isStale ? " Check again to use the new one." : ""}`;
  }

  function drawState() {
    const state = run?.state ?? "none";
    const names = files.map((file) => file.name).join(", ");
    const what = `${names} with ${run?.order.slots[0]?.[1]}`;
    status.dataset.state = state;
    status.textContent = {
      none: names || "Or drop one here: JSON Lines, JSON, CSV, TSV, Parquet or text.",
      reading: `Reading ${what}…`,
      complete: `Read all of ${what}.`,
      stopped: `Stopped at ${Math.floor(progress.value * 100)}% of ${what}. The report is partial.`,
      failed: `Could not finish ${what}.${result.hidden ? "" : " The report is partial."}`,
    }[state];
    const hadFocus = [stop, again].some((each) => each === document.activeElement);
    progress.hidden = stop.hidden = state !== "reading";
    again.hidden = state === "reading" || state === "none";
    if (hadFocus) (stop.hidden ? again : stop).focus();
    settings.view.hidden = files.length === 0;
    result.ariaBusy = String(state === "reading");
  }

  /**
   * @param {string} finding
   * @param {DataRow} listed
   */
  async function openRow(finding, { file, row }) {
    const sample = await ask("data.sample", { file, row, finding }, { keep: true });
    if (!sample) return;
    const changes = { special_tokens: !sample.has_special_tokens, batch: false };
    context.replaceInputs({ text: sample.text, pair: null, settings: changes }, `Row ${row}`);
  }

  /** @param {"json" | "csv"} format */
  async function download(format) {
    const complete = run?.state === "complete";
    const args = { format, complete, batch_size: settings.values().batchSize };
    const content = await ask("data.download", args, { keep: true });
    if (content) context.download(`audit${complete ? "" : "-partial"}.${format}`, content);
  }

  function forget() {
    if (run) context.request("data.forget", {}, KEEP);
    files = [];
    run = null;
    for (const each of [failure, problem, tables]) each.replaceChildren();
    settings.inputs.maxLength.value = "";
    findings.clear();
    result.hidden = true;
    drawState();
  }

  const { field, encoding, maxLength, batchSize, others } = settings.inputs;
  for (const each of [field, encoding, others]) each.addEventListener("change", start);
  maxLength.addEventListener("input", tryLength);
  maxLength.addEventListener("change", lengthChosen);
  batchSize.addEventListener("input", () => run && !result.hidden && draw(run, false));
  panel.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    open([...event.dataTransfer.files]);
  });
  forget();
  onPick(picker, open);
  context.onDataFiles(open);
  context.onForget(forget);

  return {
    id: "data",
    title: "Data",
    hint: "Count a training file’s tokens and find its broken rows. Nothing is uploaded.",
    panel,
    refresh,
  };
}

/** @param {DataReport} report */
function drawTables({ comparison, warnings, scripts }) {
  if (comparison.length === 0) {
    return scripts.length > 1 ? drawTable("Bytes per token", scripts) : [];
  }
  const cautions = warnings.map((warning) => element("p", { class: "note warn" }, warning));
  return [...drawTable("Side by side", comparison), ...cautions];
}

/**
 * @param {string} title
 * @param {string[][]} cells The first row is the header.
 */
function drawTable(title, [head = [], ...rows]) {
  const names = head.map((name) => element(name ? "th" : "td", {}, name));
  const lines = rows.map(([label = "", ...values]) => {
    const cells = values.map((value) => element("td", {}, value));
    return element("tr", {}, element("th", { scope: "row" }, label), ...cells);
  });
  const table = element("table", { class: "plain" });
  table.append(element("thead", {}, element("tr", {}, ...names)), element("tbody", {}, ...lines));
  return [element("h3", {}, title), well(title, "data-table", table)];
}
