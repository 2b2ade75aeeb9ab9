/** @import { VocabularyEntry } from "../../requests.js" */
/** @import { Context } from "../../types.js" */
import { chip } from "../../widgets/chips.js";
import { counted, grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";
import { VirtualList } from "../../widgets/virtual-list.js";
import { asker, spelled, well } from "../parts.js";

const ROW_HEIGHT = 28;

/** @param {Context} context */
export function vocabularyBrowser(context) {
  const input = element("input", {
    type: "search",
    placeholder: "Text or id",
    "aria-label": "Search the vocabulary",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const filter = element("select", { "aria-label": "Token type", autocomplete: "off" });
  const count = element("span", { class: "muted", role: "status" });
  const rows = well("Vocabulary entries", "entries");
  const { ask, problem } = asker(context);
  /** What the list's length was asked for; its rows must come from the same search. */
  let shown = { query: "", type: "" };
  let outdated = true;

  /** @type {VirtualList<VocabularyEntry>} */
  const list = new VirtualList(rows, {
    load: async (start, end) => {
      const entries = await ask("file.entries", { ...shown, start, end });
      outdated = entries === null;
      return entries;
    },
    draw: ({ piece, type }) =>
      row(`${piece.id}`, chip(piece, 0), spelled(piece.token.slice(0, 200)), type),
    itemHeight: ROW_HEIGHT,
    wholeUpTo: 40,
  });

  async function refresh() {
    if (!outdated) return;
    const query = { query: input.value.toWellFormed(), type: filter.value };
    const found = await ask("file.search", query, { label: "Searching" });
    if (found === null) return;
    if (query.query !== shown.query || query.type !== shown.type) rows.scrollTop = 0;
    shown = query;
    count.textContent = found ? counted(found, "token") : "No token matches";
    outdated = false;
    await list.show(found);
  }

  for (const control of [input, filter]) {
    control.addEventListener("input", () => {
      outdated = true;
      refresh();
    });
  }

  const head = row("Id", "Text", "Spelled", "Type");
  head.classList.add("entry-head");
  const controls = element("div", { class: "row search" }, input, filter, count);
  return {
    view: element("div", { class: "panel" }, controls, problem, element("div", {}, head, rows)),
    refresh,
    /** @param {[string, number][]} types Those of another tokenizer, with their counts. */
    reset(types) {
      const options = types.map(([name, size]) => new Option(`${name} (${grouped(size)})`, name));
      filter.replaceChildren(new Option("All types", ""), ...options);
      rows.scrollTop = 0;
      outdated = true;
    },
  };
}

/** @param {...(Node | string)} cells */
function row(...cells) {
  return element("div", { class: "entry" }, ...cells.map((cell) => element("span", {}, cell)));
}
