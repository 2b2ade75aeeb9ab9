// How a turn's role, and being trained, look wherever a conversation is shown.

/** @import { MarkedText } from "../requests.js" */
import { element } from "./dom.js";

/** @type {Record<string, string>} */
const COLOURED_AS = {
  system: "system",
  developer: "system",
  user: "user",
  assistant: "assistant",
  tool: "tool",
};

/** @typedef {{turn: number | null, role: string}} Speaker */

/**
 * Such as "2 assistant". Turns count from 0, as they do in the findings.
 * @param {Speaker} speaker
 */
function speakerName({ turn, role }) {
  return turn === null ? role : `${turn} ${role}`;
}

/**
 * The class that gives an element, and the chips in it, the colour of a role.
 * @param {Speaker} speaker
 */
export function roleClass({ turn, role }) {
  if (turn === null) return "role-none";
  return `role-${Object.hasOwn(COLOURED_AS, role) ? COLOURED_AS[role] : "other"}`;
}

/**
 * One turn's share of a view. CSS draws the name, so that it is no part of the text content.
 * @param {Speaker} speaker
 * @param {...Node} content
 */
export function turnRow(speaker, ...content) {
  const attributes = { class: `turn ${roleClass(speaker)}`, "data-speaker": speakerName(speaker) };
  return element("div", attributes, element("div", {}, ...content));
}

/**
 * Neighbours that have the same speaker, together.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Speaker} speakerOf
 */
export function bySpeaker(items, speakerOf) {
  /** @type {{speaker: Speaker, items: Item[]}[]} */
  const runs = [];
  for (const item of items) {
    const [speaker, last] = [speakerOf(item), runs.at(-1)];
    if (last && speakerName(last.speaker) === speakerName(speaker)) last.items.push(item);
    else runs.push({ speaker, items: [item] });
  }
  return runs;
}

/**
 * Rendered text, in a row for each turn. Its text content is exactly the stretches' own.
 * @param {MarkedText[]} stretches
 */
export function renderedTurns(stretches) {
  return bySpeaker(stretches, ({ mark }) => mark).map(({ speaker, items }) =>
    turnRow(speaker, ...items.flatMap(drawStretch)),
  );
}

/**
 * A line end has an element of its own, as it matters whether there is one, and if it is trained.
 * @param {MarkedText} stretch
 */
function drawStretch({ text, start, mark }) {
  return Array.from(text.matchAll(/\n|[^\n]+/g), ({ 0: part, index }) => {
    const made = element(mark.trained ? "mark" : "span", { "data-at": `${start + index}` }, part);
    if (part === "\n") made.className = "line-end";
    return made;
  });
}
