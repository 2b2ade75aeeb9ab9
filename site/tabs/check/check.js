/** @import { IdDifference } from "../../requests.js" */
/** @import { Context } from "../../types.js" */
/** @import { Tab } from "../parts.js" */
import { chip } from "../../widgets/chips.js";
import { counted, grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";
import { findingList } from "../../widgets/findings.js";
import { asker, capitalized, muted, well } from "../parts.js";

/**
 * @param {Context} context
 * @returns {Tab}
 */
export function makeTab(context) {
  const input = element("textarea", {
    id: "check-ids",
    rows: "2",
    placeholder: "101, 7592, 102 or tensor([[101, 7592, 102]])",
    autocomplete: "off",
    spellcheck: "false",
  });
  const label = element("label", { for: input.id, class: "muted" });
  label.append("The ids that another runtime gives for the text above");
  const verdict = element("div", { class: "row", role: "status" });
  const body = element("div", { class: "columns" });
  const result = element("div", { class: "panel result" }, verdict, body);
  const { ask, problem } = asker(context, result);

  async function refresh() {
    const answer = await ask("check.verdict", { ids: input.value }, { label: "Trying causes" });
    if (!answer) return;
    result.hidden = answer.count === 0;
    const { difference, are_labels: areLabels } = answer;
    const noun = areLabels ? "label" : "id";
    if (!difference) {
      const badge = element("span", { class: "badge good" }, "The same");
      verdict.replaceChildren(badge, muted(`${counted(answer.count, noun)}, all as on this page.`));
      return body.replaceChildren();
    }
    const badge = element("span", { class: "badge bad" }, "Different");
    verdict.replaceChildren(badge, muted(whereTheyPart(difference, noun)));
    body.replaceChildren(inContext(difference), causes(difference, areLabels));
    const first = body.querySelector("th.first");
    const view = body.querySelector(".sides-view");
    if (first instanceof HTMLElement && view) {
      view.scrollLeft = first.offsetLeft + first.offsetWidth / 2 - view.clientWidth * 0.6;
    }
  }
  const state = context.stateOf("check");
  function restore() {
    const { ids } = state.read() ?? {};
    input.value = typeof ids === "string" ? ids : "";
    result.hidden = true;
  }
  restore();
  state.onReplace(restore);
  input.addEventListener("input", () => {
    state.write(input.value ? { ids: input.value } : null);
    refresh();
  });

  const field = element("div", { class: "stack" }, label, input);
  return {
    id: "check",
    title: "Check my ids",
    hint: "Where another runtime’s ids part from these, and why.",
    panel: element("div", { class: "panel" }, field, problem, result),
    refresh,
  };
}

/**
 * @param {IdDifference} difference
 * @param {string} noun
 */
function whereTheyPart({ line, wrong_lines: lines, index, here, pasted }, noun) {
  const where = line ? `On ${counted(lines, "line")}; first on line ${line}, at` : "First at";
  return `${where} position ${grouped(index)}. This page has ${counted(here.count, noun)}, and you have ${grouped(pasted.count)}.`;
}

/** @param {IdDifference} difference */
function inContext({ index, start, here, pasted, excerpt }) {
  const sides = [here, pasted];
  const width = Math.max(index - start + 1, ...sides.map((side) => side.pieces.length));
  const positions = Array.from({ length: width }, (_, at) => start + at);
  /** @param {number} position */
  const marked = (position) => ({ class: position === index ? "first" : "" });
  const head = element("tr", {}, element("th", { scope: "row" }, "Position"));
  head.append(...positions.map((at) => element("th", { scope: "col", ...marked(at) }, `${at}`)));
  const rows = sides.map(({ count, pieces }, side) => {
    const cells = positions.map((position) => {
      const piece = pieces[position - start];
      const cell = element("td", marked(position));
      if (piece) cell.append(chip(piece, position < index ? 0 : side * 4 + 1));
      cell.append(element("small", {}, piece ? `${piece.id}` : position === count ? "end" : ""));
      return cell;
    });
    return element("tr", {}, element("th", { scope: "row" }, side ? "Yours" : "Here"), ...cells);
  });
  const table = element("table", { class: "sides-table chips" }, head, ...rows);
  const made = element("div", { class: "panel" }, element("h3", {}, "The first difference"));
  made.append(well("Both sides as tokens", "sides-view", table));
  if (excerpt) {
    const [before, within, after] = excerpt;
    const mark = element("mark", {}, within);
    made.append(element("p", { class: "excerpt", dir: "auto" }, before, mark, after));
  }
  return made;
}

/**
 * @param {IdDifference} difference
 * @param {boolean} areLabels
 */
function causes(difference, areLabels) {
  const { causes, alternatives, complete, same_text: sameText, unknown_ids: unknown } = difference;
  const made = element("div", { class: "panel causes" });
  if (causes.length === 0) {
    const notes = [
      "No change of special tokens, prefix space, case, Unicode form, accents, whitespace, padding or truncation gives your ids.",
      !complete && "The text is too long to try every combination; try a shorter one.",
      unknown > 0 &&
        `This vocabulary lacks ${grouped(unknown)} of your ids, which suggests another tokenizer.`,
      sameText &&
        "Both decode to the same text, so look at how it is split: the regex or the merges.",
    ];
    made.append(element("h3", {}, "No known cause fits"));
    made.append(...notes.filter((note) => typeof note === "string").map(muted));
    return made;
  }
  const items = causes.map(([name, message]) => ({ name: capitalized(name), message }));
  const these = causes.length > 1 ? "these together" : "this";
  made.append(element("h3", {}, "What the other runtime did"), findingList(items));
  if (!areLabels)
    made.append(muted(`Confirmed: encoding again with ${these} gives exactly your ids.`));
  if (alternatives.length > 0) {
    made.append(muted(`So would: ${alternatives.map((names) => names.join(" + ")).join("; ")}.`));
  }
  return made;
}
