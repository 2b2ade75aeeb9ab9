// What the model reads, turn by turn, and what is likely to go wrong with it.

/** @import { ChatReport, MarkedText, ShownFinding } from "../requests.js" */
/** @import { Pointer } from "../state/pointer.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { copy } from "../panels/exports.js";
import { counted, grouped } from "../widgets/counts.js";
import { button, byId, element } from "../widgets/dom.js";
import { findingList } from "../widgets/findings.js";
import { characterAt, lightUp, scrollWithin } from "../widgets/text-marks.js";
import { renderedTurns } from "../widgets/turn-marks.js";
import { VirtualList } from "../widgets/virtual-list.js";

/** @type {Record<string, string>} */
const LEGENDS = {
  turns: "Trained text is underlined: what the assistant would have to generate.",
  tags: "Trained text is underlined: what the template’s generation tags enclose.",
};

/**
 * @param {Workbench} bench
 * @param {Pointer} pointer
 */
export function mountRendered(bench, pointer) {
  const heading = element("h2", { id: "rendered-heading" }, "What the model reads");
  const badge = element("span", { id: "finding-count", class: "badge result" });
  const marks = element("div", { class: "lit-layer" });
  const view = element("section", { id: "rendered", "data-testid": "rendered" }, marks);
  view.className = "well rendered result";
  [view.tabIndex, view.ariaLabel] = [0, "Rendered text"];
  const legend = element("p", { class: "muted result" });
  const findings = element("div", { id: "chat-findings", class: "result" });
  const actions = element(
    "span",
    { class: "row actions" },
    copyButton(bench, "Copy text", "chat.text"),
    copyButton(bench, "Copy labels", "chat.labels"),
  );
  const head = element("div", { class: "card-head" }, heading, badge, actions);
  const attributes = { class: "card chat-only", "aria-labelledby": heading.id };
  byId("template-card").after(element("section", attributes, head, view, legend, findings));

  /** @type {VirtualList<MarkedText[]>} */
  const list = new VirtualList(view, {
    load: (start, end) => bench.view("chat.blocks", { start, end }),
    draw: (stretches) => element("div", {}, ...renderedTurns(stretches)),
    itemHeight: 500,
    wholeUpTo: 16,
    reuse: true,
  });

  async function draw() {
    if (bench.inputs.mode !== "chat") return;
    const report = await bench.view("chat.report", {}, { label: "Checking the chat" });
    if (!report) return;
    const shown = [...truncationFindings(report), ...report.findings];
    const unlisted = report.finding_count - report.findings.length;
    findings.replaceChildren(...(shown.length > 0 ? [findingList(shown)] : []));
    if (unlisted)
      findings.append(element("p", { class: "muted" }, `And ${grouped(unlisted)} more.`));
    const faults = shown.length + unlisted - report.note_count;
    const tone = shown.some(({ severity }) => severity === "error") ? "bad" : "warn";
    badge.textContent = faults ? counted(faults, "finding") : "No findings";
    badge.className = `badge result ${faults ? tone : "good"}`;
    const nothing = report.mask ? "Nothing is trained." : "What is trained cannot be told.";
    legend.textContent = (report.trained && LEGENDS[report.mask]) || nothing;
    await list.show(report.blocks);
  }

  bench.painted.on(draw);
  bench.forgetting.on(() => {
    findings.replaceChildren();
    list.show(0);
  });
  linkToTokens(bench, pointer, view, marks);
  return draw();
}

/**
 * @param {ChatReport} report
 * @returns {ShownFinding[]}
 */
function truncationFindings({ trained, trained_cut: cut }) {
  const fact = `Max length cuts ${grouped(cut)} of ${counted(trained, "trained token")}.`;
  const message = `${fact} Raise it, or shorten the conversation.`;
  return cut ? [{ name: "truncated", severity: "warning", message }] : [];
}

/**
 * @param {Workbench} bench
 * @param {string} label
 * @param {"chat.text" | "chat.labels"} request
 */
function copyButton(bench, label, request) {
  const made = button("", () => {
    const options = { keep: true, guest: true, label: "Exporting" };
    const content = bench.engine.request(request, {}, options);
    const text = content.then((blob) => blob?.text() ?? null);
    bench.track(copy(text, made));
  });
  made.className = "quiet copies";
  made.append(element("span", {}, label));
  return made;
}

/**
 * Pointing at the text lights its token, and the other way round.
 * @param {Workbench} bench
 * @param {Pointer} pointer
 * @param {HTMLElement} view
 * @param {HTMLElement} marks
 */
function linkToTokens(bench, pointer, view, marks) {
  view.addEventListener("pointermove", (event) => {
    const part = event.target instanceof HTMLElement && !event.buttons ? event.target : null;
    const at = part?.dataset.at && part.firstChild ? characterAt(part.firstChild, event) : null;
    const place = at === null ? null : { sequence: 0, offset: Number(part?.dataset.at) + at };
    pointer.move(place, "text");
  });
  view.addEventListener("pointerleave", () => pointer.move(null, "text"));
  pointer.moved.on(({ span, origin }) => {
    marks.replaceChildren();
    if (!span || bench.inputs.mode !== "chat") return;
    for (const part of view.querySelectorAll("[data-at]")) {
      const at = Number(part.getAttribute("data-at"));
      const [start, end] = [span.units[0] - at, span.units[1] - at];
      if (!part.firstChild || end <= 0 || start >= part.textContent.length) continue;
      lightUp(marks.appendChild(element("div")), part.firstChild, start, end);
    }
    const first = marks.querySelector(".lit-box");
    if (first && origin !== "text") scrollWithin(view, first);
  });
}
