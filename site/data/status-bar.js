/** @import { Audit } from "./audit.js" */
import { button, element } from "../widgets/dom.js";

const INVITATION =
  "Open or drop a training file to find its broken rows and prepare it for a trainer: JSON Lines, " +
  "JSON, CSV, TSV, Parquet or text. It is not uploaded, and not kept across a reload.";
const NAMED_FILES = 3;

/**
 * How far the reading has come.
 * @param {{onStop: () => void, onAgain: () => void}} listeners
 */
export function statusBar({ onStop, onAgain }) {
  const status = element("p", { id: "data-status", class: "muted", role: "status" });
  const progress = element("progress", { "aria-label": "How much has been read", value: "0" });
  const stop = button("Stop reading", onStop);
  const again = button("Check again", onAgain);
  const failure = element("p", { id: "data-failure", class: "note bad", role: "status" });

  return {
    view: element("div", { class: "row data-progress" }, status, progress, stop, again),
    failure,

    /** @param {number} fraction */
    advance(fraction) {
      progress.value = fraction;
    },

    /**
     * @param {File[]} files
     * @param {Audit | null} audit
     * @param {boolean} isCurrent Whether the audit is for the options on screen.
     */
    draw(files, audit, isCurrent) {
      const isReading = audit?.state === "reading";
      const hadFocus = [stop, again].some((each) => each === document.activeElement);
      status.dataset.state = audit && !isCurrent ? "outdated" : (audit?.state ?? "none");
      say(status, audit ? sentenceFor(audit) : namesOf(files) || INVITATION);
      say(failure, audit?.failure || aboutEmptyFiles(audit));
      progress.hidden = stop.hidden = !isReading;
      again.hidden = !audit || (isReading && isCurrent);
      again.classList.toggle("primary", !isCurrent);
      if (hadFocus) (again.hidden ? stop : again).focus();
    },
  };
}

/**
 * A screen reader would read an unchanged sentence out again.
 * @param {HTMLElement} place
 * @param {string} sentence
 */
export function say(place, sentence) {
  if (place.textContent !== sentence) place.textContent = sentence;
}

/** @param {{name: string}[]} files */
function namesOf(files) {
  const names = files.map((file) => file.name);
  return names.length > NAMED_FILES ? `${names.length} files` : names.join(", ");
}

/** @param {Audit | null} audit */
function aboutEmptyFiles(audit) {
  const empty = audit?.emptyFiles.map((name) => ({ name })) ?? [];
  return empty.length ? `${namesOf(empty)} ${empty.length > 1 ? "have" : "has"} no rows.` : "";
}

/** @param {Audit} audit */
function sentenceFor({ state, report, isWhole, order: { files, means } }) {
  const what = `${namesOf(files)} with ${means}`;
  const partial = report ? " The report covers only the rows read so far." : "";
  const damaged = namesOf(report?.damaged.map((name) => ({ name })) ?? []);
  return {
    reading: `Reading ${what}…`,
    complete: isWhole
      ? `Finished reading ${what}.`
      : `Could not read all of ${what}. The rows after the damage in ${damaged} are left out.`,
    stopped: `Stopped reading ${what}.${partial}`,
    failed: `Could not read ${report ? "all of " : ""}${what}.${partial}`,
  }[state];
}
