// One token: what it is, and how the model came to it.

/** @import { Piece } from "../../types.js" */
import { chip } from "../../widgets/chips.js";
import { counted, grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";
import { facts, muted, spelled, well } from "../parts.js";

/**
 * @typedef {object} Box
 * @property {string} text
 * @property {[number, number]} columns
 * @property {[number, number]} rows
 * @property {number} [order]
 * @property {number} [rank]
 * @property {number | null} [score]
 */

/** @typedef {{chosen: boolean, rest: string, token: string | null}} Match */
/** @typedef {{chosen: boolean, piece: string, score: number, known: boolean}} PathStep */

/**
 * Without a `method`, the text did not give the token.
 * @typedef {object} Detail
 * @property {Piece} piece
 * @property {string} type
 * @property {string[]} roles
 * @property {string} bytes
 * @property {string} code_points
 * @property {number} stray_bytes
 * @property {string} [method]
 * @property {string} source
 * @property {string} word
 * @property {Box[] | null} tree
 * @property {(Match & PathStep)[]} steps
 * @property {number} all_steps
 * @property {number} total
 */

/** @type {Record<string, (detail: Detail) => Node[]>} */
const METHODS = {
  merges: mergeTree,
  "longest match": longestMatches,
  "best path": bestPath,
  "added token": () => [muted("An added token: it was found whole, before the model ran.")],
  "too long": () => [muted("The word is longer than the model allows, so all of it is unknown.")],
  "whole word": ({ type }) => [
    muted(`The word is ${type === "unknown" ? "not " : ""}in the vocabulary as a whole.`),
  ],
};

/** @param {Detail} detail */
export function tokenDetail(detail) {
  const { piece, method, stray_bytes: stray } = detail;
  const points = [element("code", {}, detail.code_points)];
  if (stray) {
    const note = `${detail.code_points ? " and " : ""}${counted(stray, "byte")} of a split character`;
    points.push(element("span", { class: "muted" }, note));
  }
  /** @type {Parameters<typeof facts>[0]} */
  const rows = [
    ["spelled", spelled(piece.token.slice(0, 200))],
    ["type", [detail.type, ...detail.roles.map((role) => `${role} token`)].join(", ")],
    ["bytes", element("code", {}, detail.bytes)],
    ["code points", ...points],
  ];
  if (method) rows.push(["from the text", spelled(detail.source)], ["word", spelled(detail.word)]);
  const title = element("h3", { class: "chips" }, chip(piece, 0), ` id ${piece.id}`);
  const how = METHODS[method ?? ""]?.(detail);
  return [title, facts(rows), ...(how ?? [muted("The template or padding put it in.")])];
}

/** @param {Detail} detail */
function mergeTree({ tree, type }) {
  if (!tree) return [muted("This token has too many merges to draw.")];
  if (type === "byte")
    return [muted("The vocabulary lacks this character, so its bytes stand in.")];
  if (type === "unknown") return [muted("The vocabulary has no token for this text.")];
  if (tree.length === 1) return [muted("A starting symbol that no merge joined to a neighbour.")];
  const boxes = tree.map(({ text, columns, rows, order, rank, score }) => {
    const box = element("li", {}, spelled(text));
    if (order) {
      const figure = typeof score === "number" ? `score ${+score.toFixed(3)}` : `rank ${rank}`;
      box.append(element("small", {}, element("b", {}, String(order)), ` ${figure}`));
      box.className = "merged";
    }
    box.style.gridArea = `${rows[0] + 1} / ${columns[0] + 1} / ${rows[1] + 1} / ${columns[1] + 1}`;
    return box;
  });
  const best = typeof tree.at(-1)?.score === "number" ? "highest score" : "lowest rank";
  return [
    muted(`Neighbours are merged, the ${best} first, until no merge applies.`),
    well("Merge tree", "tree-view", element("ol", { class: "tree" }, ...boxes)),
  ];
}

/** @param {Detail} detail */
function longestMatches(detail) {
  const failed = detail.type === "unknown";
  const rule = "Each step takes the longest token that the rest of the word starts with.";
  return [
    muted(failed ? `${rule} One dead end makes the whole word unknown.` : rule),
    stepTable(detail, ["Rest of the word", "Longest match"], ({ rest, token }) => [
      spelled(rest),
      token === null ? "none" : spelled(token),
    ]),
  ];
}

/** @param {Detail} detail */
function bestPath(detail) {
  const total = detail.total.toFixed(3);
  return [
    muted(`Of all ways to split the word, this has the highest sum of scores: ${total}.`),
    stepTable(detail, ["Piece", "Score"], ({ piece, score, known }) => [
      spelled(piece),
      `${score.toFixed(3)}${known ? "" : " (not in the vocabulary)"}`,
    ]),
  ];
}

/**
 * @param {Detail} detail
 * @param {string[]} headings
 * @param {(step: Match & PathStep) => (Node | string)[]} cells
 */
function stepTable({ steps, all_steps: all }, headings, cells) {
  const head = headings.map((heading) => element("th", { scope: "col" }, heading));
  const rows = steps.map((step) => {
    const row = cells(step).map((cell) => element("td", {}, cell));
    return element("tr", step.chosen ? { "aria-current": "true" } : {}, ...row);
  });
  const table = element("table", { class: "plain steps" });
  if (all > steps.length) {
    table.append(element("caption", {}, `${steps.length} of ${grouped(all)} steps`));
  }
  table.append(element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...rows));
  return table;
}
