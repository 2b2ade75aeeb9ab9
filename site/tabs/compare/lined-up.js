// Several tokenizers' tokens, one above the other, meeting wherever all of them cut.

/** @import { ShownGroup } from "../../requests.js" */
import { chip, visible } from "../../widgets/chips.js";
import { grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";
import { VirtualList } from "../../widgets/virtual-list.js";
import { well } from "../parts.js";

export const LETTERS = "ABCD";

/** @param {(start: number, end: number) => Promise<ShownGroup[][] | null>} load */
export function linedUp(load) {
  const view = well("Tokens lined up", "lined-up chips");
  let count = 0;
  const list = new VirtualList(view, {
    load,
    draw: (groups) => drawBlock(groups, count),
    itemHeight: 400,
    wholeUpTo: 3,
  });
  return {
    view,
    /**
     * @param {number} blocks
     * @param {number} tokenizers
     */
    show(blocks, tokenizers) {
      count = tokenizers;
      view.hidden = blocks === 0;
      return list.show(blocks);
    },
  };
}

/**
 * @param {ShownGroup[]} groups
 * @param {number} count
 */
function drawBlock(groups, count) {
  const block = element("div", { class: "groups" }, ...groups.map(drawGroup));
  // Enough letters for one group to a line; the block clips those that it does not need.
  block.dataset.letters = `\n${[...LETTERS.slice(0, count)].join("\n")}\n\n`.repeat(groups.length);
  return block;
}

/** @param {ShownGroup} group */
function drawGroup({ at, text, differs, opens, tokens }) {
  const lines = tokens.map(({ pieces, count, other_ids: otherIds }, row) => {
    const chips = pieces.map((piece) => {
      const made = chip(piece, row);
      made.title = `${LETTERS[row]}: id ${piece.id}, near character ${grouped(at)}`;
      return made;
    });
    const more = count > pieces.length ? `and ${grouped(count - pieces.length)} more` : "";
    // Tokens that read the same and have other ids would otherwise look right.
    const ids = tokens.some((each) => each.other_ids) && (otherIds || row === 0);
    const note = element("small", {}, ids ? ` ${pieces.map(({ id }) => id).join(" ")}` : "");
    return element(
      "div",
      { dir: "auto", class: otherIds ? "other-ids" : "" },
      ...chips,
      note,
      more,
    );
  });
  const source = element("div", { class: "muted" }, element("bdi", {}, ...visible(text)));
  if (opens) source.prepend(element("b", {}, `${opens}: `));
  return element("div", { class: differs ? "group differs" : "group" }, source, ...lines);
}
