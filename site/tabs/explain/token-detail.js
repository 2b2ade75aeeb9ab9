// One token: what it is, and how the model came to it.

/** @import { TokenFacts, TokenOrigin } from "../../requests.js" */
import { chip } from "../../widgets/chips.js";
import { counted, grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";
import { facts, muted, spelled, well } from "../parts.js";

/** @type {Record<string, (origin: TokenOrigin) => Node[]>} */
const METHODS = {
  merges: mergeTree,
  "longest match": longestMatches,
  "best path": bestPath,
  "added token": () => [muted("An added token: it was found whole, before the model ran.")],
  "too long": () => [muted("The word is longer than the model allows, so all of it is unknown.")],
  "whole word": ({ facts: { type } }) => [
    muted(`The word is ${type === "unknown" ? "not " : ""}in the vocabulary as a whole.`),
  ],
};

/** @param {TokenOrigin} origin */
export function explainedToken(origin) {
  const described = tokenFacts(origin.facts, [
    ["from the text", spelled(origin.source)],
    ["word", spelled(origin.word)],
  ]);
  return [...described, ...(METHODS[origin.method]?.(origin) ?? [])];
}

/** @param {TokenFacts} token One that the text did not give. */
export function placedToken(token) {
  return [...tokenFacts(token, []), muted("The template or padding put it in.")];
}

/**
 * @param {TokenFacts} token
 * @param {Parameters<typeof facts>[0]} more
 */
function tokenFacts({ piece, type, roles, bytes, code_points, stray_bytes: stray }, more) {
  const points = [element("code", {}, code_points)];
  if (stray) {
    const note = `${code_points ? " and " : ""}${counted(stray, "byte")} of a split character`;
    points.push(element("span", { class: "muted" }, note));
  }
  return [
    element("h3", { class: "chips" }, chip(piece, 0), ` id ${piece.id}`),
    facts([
      ["spelled", spelled(piece.token.slice(0, 200))],
      ["type", [type, ...roles.map((role) => `${role} token`)].join(", ")],
      ["bytes", element("code", {}, bytes)],
      ["code points", ...points],
      ...more,
    ]),
  ];
}

/** @param {TokenOrigin} origin */
function mergeTree({ tree, facts: { type } }) {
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

/** @param {TokenOrigin} origin */
function longestMatches(origin) {
  const failed = origin.facts.type === "unknown";
  const rule = "Each step takes the longest token that the rest of the word starts with.";
  const steps = origin.matches.map(({ rest, token }) => [
    spelled(rest),
    token === null ? "none" : spelled(token),
  ]);
  return [
    muted(failed ? `${rule} One dead end makes the whole word unknown.` : rule),
    stepTable(origin, ["Rest of the word", "Longest match"], steps),
  ];
}

/** @param {TokenOrigin} origin */
function bestPath(origin) {
  const total = origin.total.toFixed(3);
  const steps = origin.path.map(({ piece, score, known }) => [
    spelled(piece),
    `${score.toFixed(3)}${known ? "" : " (not in the vocabulary)"}`,
  ]);
  return [
    muted(`Of all ways to split the word, this has the highest sum of scores: ${total}.`),
    stepTable(origin, ["Piece", "Score"], steps),
  ];
}

/**
 * @param {TokenOrigin} origin
 * @param {string[]} headings
 * @param {(Node | string)[][]} steps The cells of each.
 */
function stepTable({ chosen: [first, stop], all_steps: all }, headings, steps) {
  const head = headings.map((heading) => element("th", { scope: "col" }, heading));
  const rows = steps.map((cells, at) => {
    const row = cells.map((cell) => element("td", {}, cell));
    return element("tr", first <= at && at < stop ? { "aria-current": "true" } : {}, ...row);
  });
  const table = element("table", { class: "plain steps" });
  if (all > steps.length) {
    table.append(element("caption", {}, `${steps.length} of ${grouped(all)} steps`));
  }
  table.append(element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...rows));
  return table;
}
