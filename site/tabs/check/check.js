/** @import { CheckedIds, IdDifference } from "../../requests.js" */
/** @import { Context } from "../../types.js" */
/** @import { Tab } from "../parts.js" */
import { chip } from "../../widgets/chips.js";
import { counted, grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";
import { findingList } from "../../widgets/findings.js";
import { asker, capitalized, muted, well } from "../parts.js";
import { portCheck } from "./port.js";

/** @type {Record<CheckedIds["kind"], [tone: string, word: string]>} */
const BADGES = {
  same: ["good", "The same"],
  "partly checked": ["warn", "Partly checked"],
  different: ["bad", "Different"],
};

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
  const body = element("div", { class: "panel differences" });
  const result = element("div", { class: "panel result" }, verdict, body);
  const { ask, problem } = asker(context, result);

  async function refresh() {
    const answer = await ask("check.verdict", { ids: input.value }, { label: "Trying causes" });
    if (!answer) return;
    result.hidden = answer.verdict === null;
    if (answer.verdict === null) return;
    const { kind, summary, differences, unchecked } = answer.verdict;
    const [tone, word] = BADGES[kind];
    verdict.replaceChildren(element("span", { class: `badge ${tone}` }, word), muted(summary));
    body.replaceChildren(
      ...unchecked.map((sentence) => element("p", { class: "note warn" }, sentence)),
      ...differences.map((each) =>
        element("div", { class: "columns" }, inContext(each), causes(each)),
      ),
    );
    for (const view of body.querySelectorAll(".sides-view")) {
      const first = view.querySelector("th.first");
      if (!(first instanceof HTMLElement)) continue;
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
    panel: element("div", { class: "panel" }, field, problem, result, portCheck(context)),
    refresh,
  };
}

/** @param {IdDifference} difference */
function inContext({ column, lines, first: { index, start, here, pasted }, excerpt }) {
  const sides = [here, pasted];
  const width = Math.max(index - start + 1, ...sides.map((side) => side.pieces.length));
  const positions = Array.from({ length: width }, (_, at) => start + at);
  /** @param {number} position */
  const marked = (position) => ({ class: position === index ? "first" : "" });
  const head = element("tr", {}, element("th", { scope: "row" }, "Position"));
  head.append(...positions.map((at) => element("th", { scope: "col", ...marked(at) }, `${at}`)));
  const rows = sides.map(({ count, pieces, values }, side) => {
    const cells = positions.map((position) => {
      const piece = pieces[position - start];
      const cell = element("td", marked(position));
      if (piece) cell.append(chip(piece, position < index ? 0 : side * 4 + 1));
      cell.append(
        element("small", {}, values[position - start] ?? (position === count ? "end" : "")),
      );
      return cell;
    });
    return element("tr", {}, element("th", { scope: "row" }, side ? "Yours" : "Here"), ...cells);
  });
  const table = element("table", { class: "sides-table chips" }, head, ...rows);
  const title = `The ${column}${lines && ` of ${lines}`}`;
  const where = `${lines.includes(",") ? "On the first of them, the" : "The"} first difference is at position ${grouped(index)}.`;
  const sizes = `This page has ${counted(here.count, column === "ids" ? "id" : "value")}, and you have ${grouped(pasted.count)}.`;
  const made = element("div", { class: "panel" }, element("h3", {}, title));
  made.append(muted(`${where} ${sizes}`), well(`${title}, on both sides`, "sides-view", table));
  if (excerpt) {
    const [before, within, after] = excerpt;
    const mark = element("mark", {}, within);
    made.append(element("p", { class: "excerpt", dir: "auto" }, before, mark, after));
  }
  return made;
}

/** @param {IdDifference} difference */
function causes({ causes, notes }) {
  const heading = causes.length > 0 ? "What the other runtime did" : "No known cause fits";
  const made = element("div", { class: "panel causes" }, element("h3", {}, heading));
  const items = causes.map(([name, message]) => ({ name: capitalized(name), message }));
  if (items.length > 0) made.append(findingList(items));
  made.append(...notes.map(muted));
  return made;
}
