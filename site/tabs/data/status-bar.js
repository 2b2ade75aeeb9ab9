/** @import { AuditRun } from "./run.js" */
import { button, element } from "../../widgets/dom.js";
import { fileButton } from "../../widgets/file-input.js";

const INVITATION = "Or drop one here: JSON Lines, JSON, CSV, TSV, Parquet or text, gzipped or not.";
const NAMED_FILES = 3;

/**
 * The file picker, and how far the reading has come.
 * @param {{onFiles: (files: File[]) => void, onStop: () => void, onAgain: () => void}} listeners
 */
export function statusBar({ onFiles, onStop, onAgain }) {
  const opener = fileButton("data-file", "Open a data file", onFiles, { multiple: true });
  const status = element("p", { id: "data-status", class: "muted", role: "status" });
  const progress = element("progress", { "aria-label": "How much has been read" });
  const stop = button("Stop reading", onStop);
  const again = button("Check again", onAgain);
  const failure = element("p", { id: "data-failure", class: "note bad", role: "status" });

  return {
    view: element("div", { class: "row" }, opener, status, progress, stop, again),
    failure,

    /** @param {number} fraction */
    advance(fraction) {
      progress.value = fraction;
    },

    /**
     * @param {File[]} files
     * @param {AuditRun | null} run
     */
    draw(files, run) {
      const isReading = run?.state === "reading";
      const hadFocus = [stop, again].some((each) => each === document.activeElement);
      status.dataset.state = run?.state ?? "none";
      status.textContent = run ? sentenceFor(run) : namesOf(files) || INVITATION;
      failure.textContent = run?.failure ?? "";
      progress.value = 0;
      progress.hidden = stop.hidden = !isReading;
      again.hidden = !run || isReading;
      if (hadFocus) (isReading ? stop : again).focus();
    },
  };
}

/** @param {File[]} files */
function namesOf(files) {
  const names = files.map((file) => file.name);
  return names.length > NAMED_FILES ? `${names.length} files` : names.join(", ");
}

/** @param {AuditRun} run */
function sentenceFor({ state, report, order: { files, slots, template } }) {
  const means = `${slots[0]?.[1]}${template === null ? "" : " and your chat template"}`;
  const what = `${namesOf(files)} with ${means}`;
  const partial = report ? " The report covers only the rows read so far." : "";
  return {
    reading: `Reading ${what}…`,
    complete: `Finished reading ${what}.`,
    stopped: `Stopped reading ${what}.${partial}`,
    failed: `Could not read ${report ? "all of " : ""}${what}.${partial}`,
  }[state];
}
