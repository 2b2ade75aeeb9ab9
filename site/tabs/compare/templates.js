// In Chat mode: the conversation through several templates, side by side and turn by turn.

/** @import { ComparedTemplate, TemplateChoice, TemplateVerdict, TurnRow } from "../../requests.js" */
/** @import { Context, Loaded } from "../../types.js" */
import { codeBox } from "../../chat/code-box.js";
import { readText } from "../../sources/text-file.js";
import { counted, grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";
import { fileButton } from "../../widgets/file-input.js";
import { renderedTurns } from "../../widgets/turn-marks.js";
import { VirtualList } from "../../widgets/virtual-list.js";
import { asker, muted, well } from "../parts.js";
import { LETTERS } from "./lined-up.js";

/** @typedef {TemplateChoice & {title: string}} Column */

/** @param {Context} context */
export function templatesSideBySide(context) {
  const state = context.stateOf("second template");
  const second = codeBox("second-template", "Second template");
  /** @type {Map<string, Loaded>} */
  let tokenizers = new Map();
  /** @type {TemplateChoice[]} */
  let others = [];

  const heads = element("div", { class: "template-row heads", role: "status" });
  const rows = well("The conversation through each template", "template-rows rendered");
  const result = element("div", { class: "template-table result" }, heads, rows);
  const { ask, problem } = asker(context, result);
  /** @type {VirtualList<TurnRow>} */
  const list = new VirtualList(rows, {
    load: (start, end) => ask("templates.rows", { others, start, end }),
    draw: drawRow,
    itemHeight: 60,
    wholeUpTo: 40,
  });
  const open = fileButton("second-template-file", "Open a second template", take, { quiet: true });
  const view = element(
    "div",
    { id: "compare-templates", class: "panel chat-only" },
    element("div", { class: "card-head" }, element("h3", {}, "Templates"), open),
    muted(
      "Paste or drop a second template here to try it on A. Each tokenizer that you add brings its own.",
    ),
    second.view,
    problem,
    result,
    element("h3", {}, "Tokenizers, each on the text that A’s template writes"),
  );

  /** @param {string} template */
  function use(template) {
    second.box.text = template;
    state.write(template || null);
    refresh(tokenizers);
  }

  /** @param {[File, ...File[]]} files */
  function take([file]) {
    readText(file).then(use, context.showError);
  }

  /** @param {Map<string, Loaded>} compared The extra tokenizers, by slot. */
  async function refresh(compared) {
    tokenizers = compared;
    const { mode, template } = context.inputs();
    if (mode !== "chat") return;
    /** @type {Column[]} */
    const columns = [];
    if (second.box.text.trim()) {
      columns.push({ slot: "main", template: second.box.text, title: "A, second template" });
    } else if (template !== null) {
      columns.push({ slot: "main", template: null, title: "A, its own template" });
    }
    for (const [at, slot] of [...tokenizers.keys()].entries()) {
      columns.push({ slot, template: null, title: `${LETTERS[at + 1]}, its own template` });
    }
    others = columns.map(({ slot, template }) => ({ slot, template }));
    if (others.length === 0) {
      [result.hidden, problem.textContent] = [true, ""];
      return;
    }
    const answer = await ask("templates.verdicts", { others }, { label: "Rendering" });
    if (!answer) return;
    const first = template === null ? "A, its own template" : "A, your template";
    const titles = [first, ...columns.map(({ title }) => title)];
    heads.replaceChildren(...answer.columns.map((each, at) => drawHead(titles[at] ?? "", each)));
    await list.show(answer.rows);
  }

  second.box.onEdit = use;
  const restore = () => {
    second.box.text = typeof state.read() === "string" ? state.read() : "";
  };
  restore();
  state.onReplace(restore);
  context.onForget(() => {
    second.box.clearHistory();
    list.show(0);
  });

  /**
   * Take a drop if it is one template.
   * @param {File[]} files
   */
  async function takeDrop(files) {
    if (files.length !== 1 || context.inputs().mode !== "chat") return false;
    const [found] = (await context.identify(files)) ?? [];
    if (found?.kind === "template") take([found.file]);
    return found?.kind === "template";
  }
  return { view, refresh, takeDrop };
}

/**
 * @param {string} title
 * @param {ComparedTemplate} column
 */
function drawHead(title, { problem, tokens, trained, findings, verdict }) {
  const head = element("div", {}, element("strong", {}, title));
  if (problem) {
    head.append(element("p", { class: "note bad" }, problem));
    return head;
  }
  const mask = trained === null ? "mask unknown" : `${grouped(trained)} trained`;
  head.append(muted([counted(tokens, "token"), mask, ...findings].join(" · ")));
  if (verdict) {
    const tone = verdict.kind === "same" ? "good" : "warn";
    head.append(element("p", { class: `note ${tone}` }, inWords(verdict)));
  }
  return head;
}

/** @param {TemplateVerdict} verdict */
function inWords({ kind, at }) {
  return {
    same: "The same text, ids and mask.",
    text: `The text differs, first at character ${grouped(at)}.`,
    ids: `The same text. The ids differ, first at token ${grouped(at)}.`,
    mask: `The same ids. The mask differs, first at token ${grouped(at)}.`,
    "mask unknown": "The same ids. One of the masks cannot be told.",
  }[kind];
}

/** @param {TurnRow} row */
function drawRow({ cells, differs }) {
  const drawn = cells.map((stretches) => element("div", {}, ...renderedTurns(stretches)));
  return element("div", { class: differs ? "template-row differs" : "template-row" }, ...drawn);
}
