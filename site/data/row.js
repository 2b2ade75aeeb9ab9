/** @import { DataRow, DataToken } from "../requests.js" */
/** @import { Ask } from "./audit.js" */
import { well } from "../tabs/parts.js";
import { chipLine } from "../widgets/chip-line.js";
import { grouped } from "../widgets/counts.js";
import { button, element } from "../widgets/dom.js";
import { findingList } from "../widgets/findings.js";
import { enablePager } from "../widgets/pager.js";
import { bySpeaker, turnRow } from "../widgets/turn-marks.js";

const TOKENS_AT_ONCE = 2000;

/**
 * One row: its findings, and the tokens of each of its sequences with their mask and the cut.
 * @param {(work: Promise<unknown>) => void} track
 */
export function rowView(track) {
  /** @type {{row: DataRow, ask: Ask, patience: number, sequence: number, start: number} | null} */
  let shown = null;

  const title = element("h3", { id: "data-row-title" });
  const fate = element("span", { id: "data-row-fate" });
  const findings = element("div");
  const sides = element("fieldset", { class: "row presets", "aria-label": "The row’s sequences" });
  const summary = element("span", { id: "data-row-summary", class: "muted" });
  const range = element("span", { class: "muted" });
  const earlier = quiet("Earlier tokens", () => turnBy(-TOKENS_AT_ONCE));
  const later = quiet("Later tokens", () => turnBy(TOKENS_AT_ONCE));
  const pager = element("span", { class: "row" }, earlier, range, later);
  const toCut = quiet("Go to the cut", () => track(goToCut()));
  const tokens = well("The row’s tokens", "chips data-tokens");
  const legend = element("p", { class: "muted data-tokens" });
  legend.append(...["trained", "not trained", "past the maximum length"].map(sample));
  const [ids, labels, source] = [listing("Ids"), listing("Labels"), listing("Source")];
  const numbers = element("details", {}, element("summary", {}, "Ids and labels of these tokens"));
  numbers.append(element("div", { class: "stack" }, ids, labels));
  const raw = element("details", {}, element("summary", {}, "The row as it was read"), source);
  const encoded = element("div", { class: "stack" });
  encoded.append(
    element("div", { class: "row" }, sides, summary, toCut, pager),
    tokens,
    legend,
    numbers,
  );
  const view = element("div", { id: "data-row", class: "stack" });
  view.append(element("div", { class: "row" }, title, fate), findings, encoded, raw);

  /** @param {number} by */
  function turnBy(by) {
    if (shown) track(drawTokens({ ...shown, start: Math.max(shown.start + by, 0) }));
  }

  async function goToCut() {
    const at = shown?.row.sequences[shown.sequence]?.cut_at ?? 0;
    if (shown) await drawTokens({ ...shown, start: at - (at % TOKENS_AT_ONCE) });
    const line = tokens.querySelector(".cut-line");
    if (line instanceof HTMLElement) tokens.scrollTop = line.offsetTop - tokens.clientHeight / 2;
  }

  /** @param {NonNullable<typeof shown>} wanted */
  async function drawTokens(wanted) {
    const { row, ask, patience, sequence, start } = wanted;
    const facts = row.sequences[sequence];
    shown = wanted;
    if (!facts) return;
    const end = Math.min(start + TOKENS_AT_ONCE, facts.tokens);
    const found = await ask("data.tokens", { sequence, start, end }, { patience });
    if (shown !== wanted) return;
    for (const [at, side] of [...sides.children].entries())
      side.ariaPressed = String(at === sequence);
    summary.textContent = facts.summary;
    toCut.hidden = facts.cut_at === null;
    pager.hidden = facts.tokens <= TOKENS_AT_ONCE;
    range.textContent = `${grouped(start + 1)} to ${grouped(end)}`;
    enablePager(earlier, later, start > 0, end < facts.tokens);
    tokens.replaceChildren(...drawTurns(found, start, facts.cut_at));
    tokens.scrollTop = 0;
    ids.textContent = found.map(({ piece }) => piece.id).join(", ");
    labels.textContent = found.map(({ label }) => label ?? "?").join(", ");
  }

  return {
    view,

    clear() {
      shown = null;
      view.hidden = true;
      for (const each of [title, findings, tokens, ids, labels, source]) each.replaceChildren();
    },

    /**
     * @param {DataRow} row The one that Python has opened last.
     * @param {Ask} ask
     * @param {number} patience
     */
    async draw(row, ask, patience) {
      const first = { row, ask, patience, sequence: row.first_shown, start: 0 };
      const buttons = row.sequences.map((each, sequence) => {
        const side = button(each.title, () => track(drawTokens({ ...first, sequence })));
        side.ariaPressed = String(sequence === row.first_shown);
        return side;
      });
      // Python no longer has the row that these buttons were for.
      view.inert = true;
      await drawTokens(first).finally(() => {
        view.inert = false;
      });
      title.textContent = `${row.file}, row ${row.number}`;
      fate.textContent = row.is_rejected ? "Rejected" : "Written";
      fate.className = `badge ${row.is_rejected ? "bad" : "good"}`;
      findings.replaceChildren(findingList(row.findings));
      findings.hidden = row.findings.length === 0;
      sides.replaceChildren(...buttons);
      sides.hidden = buttons.length < 2;
      encoded.hidden = buttons.length === 0;
      source.textContent = row.source;
      raw.hidden = row.source === "";
      raw.open ||= encoded.hidden;
    },
  };
}

/**
 * @param {DataToken[]} tokens
 * @param {number} start The position of the first.
 * @param {number | null} cutAt
 */
function drawTurns(tokens, start, cutAt) {
  let at = start;
  return bySpeaker(tokens, ({ mark }) => mark).flatMap(({ speaker, items }) => {
    const lines = drawLines(items, at, cutAt);
    at += items.length;
    return speaker.role ? turnRow(speaker, ...lines) : lines;
  });
}

/**
 * @param {DataToken[]} tokens
 * @param {number} start
 * @param {number | null} cutAt
 */
function drawLines(tokens, start, cutAt) {
  const lines = [];
  let first = 0;
  for (const [at, { piece }] of tokens.entries()) {
    if (start + at === cutAt) lines.push(element("p", { class: "cut-line" }, "Maximum length"));
    const endsLine = piece.parts.some((part) => typeof part === "string" && part.includes("\n"));
    if (endsLine || start + at + 1 === cutAt || at + 1 === tokens.length) {
      lines.push(drawLine(tokens.slice(first, at + 1), start + first));
      first = at + 1;
    }
  }
  return lines;
}

/**
 * @param {DataToken[]} tokens
 * @param {number} start
 */
function drawLine(tokens, start) {
  const line = chipLine(
    tokens.map(({ piece }) => piece),
    start,
  );
  const chips = line.querySelectorAll(".chip");
  for (const [at, { piece, label, mark, is_cut: isCut }] of tokens.entries()) {
    chips[at]?.classList.toggle("trained", mark.trained);
    chips[at]?.classList.toggle("cut", isCut);
    const facts = `id ${piece.id}, label ${label ?? "unknown"}, position ${start + at}`;
    chips[at]?.setAttribute("title", facts);
  }
  return line;
}

/**
 * @param {string} meaning
 * @param {number} at
 */
function sample(meaning, at) {
  return element("span", { class: `chip ${["trained", "", "cut"][at]}` }, meaning);
}

/** @param {string} name */
function listing(name) {
  return well(`${name} of the row`, "data-listing");
}

/**
 * @param {string} label
 * @param {() => void} onClick
 */
function quiet(label, onClick) {
  const made = button(label, onClick);
  made.className = "quiet";
  return made;
}
