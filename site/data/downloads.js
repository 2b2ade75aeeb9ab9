/** @import { Audit } from "./audit.js" */
/** @import { TrainingFile } from "./training-file.js" */
import { download } from "../panels/exports.js";
import { counted } from "../widgets/counts.js";
import { button, element } from "../widgets/dom.js";
import { ParquetFile } from "./parquet.js";
import { say } from "./status-bar.js";
import { writeTrainingFile } from "./training-file.js";

const ENDINGS = /(\.(jsonl?|ndjson|csv|tsv|tab|txt|parquet))?(\.(gz|bz2|xz|zstd?))?$/i;
const KINDS = { ids: "prepared", rows: "clean" };

/** @typedef {{audit: Audit, writes: "ids" | "rows", file: TrainingFile}} Written */

/**
 * The card that saves the training files and the report.
 * @param {object} page
 * @param {() => number} page.batchSize
 * @param {() => void} page.onActivity A file has been begun, or is done.
 */
export function downloadsView({ batchSize, onActivity }) {
  /** The audit that is for the options on screen, if there is one. @type {Audit | null} */
  let audit = null;
  /** @type {{audit: Audit, isStopped: boolean} | null} */
  let writing = null;
  /** The last one that was written. @type {Written | null} */
  let last = null;

  const output = element("p", { id: "data-output" });
  const prepared = button("Prepared file", () => save("ids", saveRows));
  const parquet = button("Prepared as Parquet", () => save("ids", saveParquet));
  const clean = button("Clean rows", () => save("rows", saveRows));
  const rejects = button("Rejects", () => save("ids", saveRejects));
  prepared.className = "primary";
  prepared.title = "Ids and labels as JSON Lines, which a trainer takes as they are";
  clean.title = "The rows as repaired, for a trainer that does the tokenizing";
  const reports = [
    button("Report as JSON", () => saveReport("json")),
    button("Report as CSV", () => saveReport("csv")),
  ];
  const said = element("p", { id: "data-saved", role: "status" });
  const surprises = element("p", { class: "note warn", role: "status" });
  const progress = element("progress", { "aria-label": "How much has been written", value: "0" });
  const stop = button("Stop writing", stopWriting);
  const metadata = button("Its metadata", () => {
    if (last) download(`${nameOf(last)}.meta`, new Blob([last.file.metadata]));
  });
  const itsRejects = button(
    "Its rejects",
    () => last && download(rejectsName(last), last.file.rejects),
  );
  const buttons = element("div", { class: "row" }, prepared, parquet, clean, rejects, ...reports);
  const news = element(
    "div",
    { class: "row data-progress" },
    said,
    progress,
    stop,
    metadata,
    itsRejects,
  );
  const card = element("section", {
    id: "data-downloads",
    class: "wide",
    "aria-label": "Downloads",
  });
  card.append(element("h2", {}, "Downloads"), output, buttons, news, surprises);

  /**
   * @param {string} sentence
   * @param {{isBad?: boolean, offersMore?: boolean}} [how]
   */
  function tell(sentence, { isBad = false, offersMore = false } = {}) {
    said.textContent = sentence;
    surprises.textContent = offersMore ? (last?.file.surprises.join(" ") ?? "") : "";
    said.className = isBad ? "note bad" : "muted";
    metadata.hidden = !offersMore;
    itsRejects.hidden = !offersMore || !last?.file.rejected;
  }

  function stopWriting() {
    if (!writing) return;
    writing.isStopped = true;
    writing.audit.stop();
  }

  /**
   * False once the user has asked to stop.
   * @param {number} fraction
   */
  function advance(fraction) {
    progress.value = fraction;
    return !writing?.isStopped;
  }

  /**
   * @param {"ids" | "rows"} writes
   * @param {(written: Written) => Promise<void> | void} deliver
   */
  async function save(writes, deliver) {
    const own = audit;
    if (!own || writing) return;
    const task = { audit: own, isStopped: false };
    [writing, progress.value] = [task, 0];
    tell("Writing…");
    onActivity();
    let failure = "";
    try {
      if (last?.audit !== own || last.writes !== writes) {
        last = null;
        const file = await writeTrainingFile(own, writes, advance);
        if (file) last = { audit: own, writes, file };
        else task.isStopped = true;
      }
      if (last && !task.isStopped) await deliver(last);
    } catch (error) {
      failure = messageOf(error);
    }
    if (own !== audit) failure = "The files, the tokenizer or the options have changed.";
    if (failure) tell(`Nothing was saved. ${failure}`, { isBad: true });
    else if (task.isStopped) tell("Stopped. Nothing was saved.");
    writing = null;
    onActivity();
  }

  /** @param {Written} written */
  function saveRows(written) {
    const { file, writes } = written;
    download(nameOf(written), new Blob(file.lines));
    const whole = writes === "rows" ? " Clean rows are neither cut nor packed." : "";
    tell(`Saved ${nameOf(written)}. ${file.sentence}${whole}`, { offersMore: true });
  }

  /** @param {Written} written */
  async function saveParquet(written) {
    const { file, audit: own } = written;
    const [name, worker] = [nameOf(written).replace(/jsonl$/, "parquet"), new ParquetFile()];
    const content = await worker.write(file, own.ask, advance).finally(() => worker.close());
    if (!content || writing?.isStopped) return;
    download(name, content);
    tell(`Saved ${name}. ${file.sentence}`);
  }

  /** @param {Written} written */
  function saveRejects(written) {
    download(rejectsName(written), written.file.rejects);
    tell(`Saved ${rejectsName(written)}, which has ${counted(written.file.rejected, "row")}.`);
  }

  /** @param {"json" | "csv"} format */
  async function saveReport(format) {
    if (!audit) return;
    const complete = audit.isWhole;
    try {
      const content = await audit.ask("data.report_file", {
        format,
        complete,
        batch_size: batchSize(),
      });
      download(`audit${complete ? "" : "-partial"}.${format}`, content);
      if (said.className !== "muted") tell("");
    } catch (error) {
      tell(`Nothing was saved. ${messageOf(error)}`, { isBad: true });
    }
  }
  tell("");

  return {
    card,
    stop: stopWriting,
    clear: () => tell(""),
    isWriting: () => writing !== null,

    /** @param {Audit | null} current Null while no report is for the options on screen. */
    draw(current) {
      if (current !== audit && !writing && said.className === "muted") tell("");
      if (last?.audit.isAbandoned) last = null;
      if (writing && writing.audit !== current) stopWriting();
      audit = current;
      const report = audit?.state === "complete" ? audit.report : null;
      const hadFocus = card.contains(document.activeElement);
      say(
        output,
        report?.output ??
          "A training file can be saved once all rows are checked with these options.",
      );
      prepared.disabled = parquet.disabled = clean.disabled = !report?.written || writing !== null;
      rejects.disabled = !report?.rejected || writing !== null;
      for (const each of reports) each.disabled = !audit;
      progress.hidden = stop.hidden = !writing;
      if (hadFocus && document.activeElement?.matches(":disabled, [hidden]")) {
        (writing ? stop : prepared).focus();
      }
    },
  };
}

/** @param {{audit: Audit, writes: "ids" | "rows"}} written */
function nameOf({ audit, writes }) {
  const [first, second] = audit.order.files;
  const stem = second ? "" : first?.name.replace(/.*\//, "").replace(ENDINGS, "");
  return `${stem || "data"}.${KINDS[writes]}.jsonl`;
}

/** @param {Written} written */
function rejectsName(written) {
  return nameOf(written).replace(/jsonl$/, "rejects.jsonl");
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
