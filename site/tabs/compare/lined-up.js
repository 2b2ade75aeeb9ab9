// Several tokenizers' tokens, one above the other, meeting wherever all of them cut.

/** @import { Piece } from "../../types.js" */
import { chip, visible } from "../../widgets/chips.js";
import { grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";
import { VirtualList } from "../../widgets/virtual-list.js";
import { well } from "../parts.js";

export const LETTERS = "ABCD";

/** @typedef {{at: number, text: string, differs: boolean, rows: {pieces: Piece[], count: number}[]}} Group */

/** @param {(start: number, end: number) => Promise<Group[][] | null>} load */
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
 * @param {Group[]} groups
 * @param {number} count
 */
function drawBlock(groups, count) {
  const block = element("div", { class: "groups" }, ...groups.map(drawGroup));
  // Enough letters for one group to a line; the block clips those that it does not need.
  block.dataset.letters = `\n${[...LETTERS.slice(0, count)].join("\n")}\n\n`.repeat(groups.length);
  return block;
}

/** @param {Group} group */
function drawGroup({ at, text, differs, rows }) {
  const lines = rows.map(({ pieces, count }, row) => {
    const chips = pieces.map((piece) => {
      const made = chip(piece, row);
      made.title = `${LETTERS[row]}: id ${piece.id}, near character ${grouped(at)}`;
      return made;
    });
    const more = count > pieces.length ? `and ${grouped(count - pieces.length)} more` : "";
    return element("div", { dir: "auto" }, ...chips, more);
  });
  const source = element("div", { class: "muted" }, element("bdi", {}, ...visible(text)));
  return element("div", { class: differs ? "group differs" : "group" }, source, ...lines);
}
