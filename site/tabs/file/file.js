/** @import { FileDescription, ShownFinding } from "../../requests.js" */
/** @import { Context, Loaded } from "../../types.js" */
/** @import { Tab } from "../parts.js" */
import { chip } from "../../widgets/chips.js";
import { element } from "../../widgets/dom.js";
import { findingList } from "../../widgets/findings.js";
import { asker, capitalized, facts, muted } from "../parts.js";
import { downloads } from "./downloads.js";
import { pipelineDiagram } from "./pipeline.js";
import { vocabularyBrowser } from "./vocabulary.js";

/**
 * @param {Context} context
 * @returns {Tab}
 */
export function makeTab(context) {
  /** @type {{loaded: Loaded | null, reader: string} | null} */
  let drawn = null;
  const summary = element("div");
  const findings = element("div");
  const pipeline = element("div");
  const browser = vocabularyBrowser(context);
  const saving = downloads(context);
  const result = element(
    "div",
    { class: "panel spaced", hidden: "" },
    element(
      "div",
      { class: "columns" },
      section("Summary", summary),
      element("div", { class: "panel spaced" }, section("Findings", findings), saving.view),
    ),
    section("Pipeline", pipeline),
    section("Vocabulary", browser.view),
  );
  const { ask, problem } = asker(context, result);

  /** If Jinja2 cannot be fetched, the checks that do without it still run. */
  function askFindings() {
    const options = { label: "Checking the file", key: "file.findings" };
    return context
      .request("file.findings", {}, options)
      .catch(() => ask("file.findings", { installs_jinja: false }, options));
  }

  async function refresh() {
    const loaded = context.tokenizer();
    const { reader } = context.inputs().settings;
    if (loaded !== drawn?.loaded || reader !== drawn.reader) {
      const answer = await ask("file.describe", {}, { label: "Reading the file" });
      if (!answer) return;
      // The panel is on show from here on, so nothing of the last tokenizer may stay in it.
      drawn = null;
      summary.replaceChildren(drawSummary(answer));
      findings.replaceChildren(muted("Checking…"));
      pipeline.replaceChildren(pipelineDiagram(answer.pipeline));
      browser.reset(answer.types);
      saving.reset();
      const found = await askFindings();
      if (!found) return;
      drawn = { loaded, reader };
      findings.replaceChildren(drawFindings(found));
    }
    await browser.refresh();
  }

  return {
    id: "file",
    title: "The file",
    hint: "What the tokenizer holds, and what in it may surprise you.",
    panel: element("div", { class: "panel" }, problem, result),
    refresh,
  };
}

/**
 * @param {string} title
 * @param {HTMLElement} body
 */
function section(title, body) {
  return element("div", { class: "panel" }, element("h3", {}, title), body);
}

/** @param {FileDescription} answer */
function drawSummary({ facts: lines, roles }) {
  const tokens = roles.map(({ roles: names, piece }) =>
    element("span", { class: "role" }, `${names.join(", ")} `, chip(piece, 0), ` ${piece.id}`),
  );
  const special = element("div", { class: "roles" }, ...(tokens.length > 0 ? tokens : ["none"]));
  return facts([...lines, ["roles", special]]);
}

/** @param {ShownFinding[]} findings */
function drawFindings(findings) {
  if (findings.length === 0) return muted("None of the checks found anything.");
  return findingList(findings.map((each) => ({ ...each, name: capitalized(each.name) })));
}
