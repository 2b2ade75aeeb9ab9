// What the tabs are built from.

/** @import { Ask, Context } from "../types.js" */
import { visible } from "../widgets/chips.js";
import { element } from "../widgets/dom.js";

/**
 * @typedef {object} Tab
 * @property {string} id
 * @property {string} title
 * @property {string} hint
 * @property {HTMLElement} panel
 * @property {() => unknown} refresh Called when the tab opens, and on changes while it is open.
 */

/**
 * Asks Python, and shows a refusal in `problem` instead of in the page's alert.
 * @param {Context} context
 * @param {HTMLElement} [result] Hidden while there is a refusal, as it would be out of date.
 */
export function asker(context, result) {
  const problem = element("p", { class: "note bad", role: "status" });
  /** Null if there is nothing new to draw. @type {Ask} */
  const ask = async (name, args, options) => {
    try {
      const answer = await context.request(name, args, { key: name, ...options });
      if (answer !== null) {
        problem.textContent = "";
        if (result) result.hidden = false;
      }
      return answer;
    } catch (error) {
      problem.textContent = error instanceof Error ? error.message : String(error);
      if (result) result.hidden = true;
      return null;
    }
  };
  return { ask, problem };
}

/**
 * A token or a piece of text exactly as it is spelled.
 * @param {string} text
 * @param {string} [className]
 */
export function spelled(text, className = "spelled") {
  return element("bdi", { class: className }, ...visible(text));
}

/** @param {[string, ...(Node | string)[]][]} rows A label, then its value. */
export function facts(rows) {
  const items = rows.flatMap(([label, ...value]) => [
    element("dt", {}, capitalized(label)),
    element("dd", {}, ...value),
  ]);
  return element("dl", { class: "facts" }, ...items);
}

/**
 * A box that scrolls, and so must be reachable by keyboard.
 * @param {string} label
 * @param {string} className
 * @param {...Node} children
 */
export function well(label, className, ...children) {
  const attributes = { class: `well ${className}`, tabindex: "0", "aria-label": label };
  return element("section", attributes, ...children);
}

/** @param {string} text */
export function muted(text) {
  return element("p", { class: "muted" }, text);
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Where an arrow, Home or End key leads from item `at`; null for any other key.
 * @param {KeyboardEvent} event
 * @param {number} at
 * @param {number} count
 */
export function stepFor(event, at, count) {
  /** @type {Record<string, number>} */
  const targets = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: count - 1 };
  const target = targets[event.key];
  if (target === undefined || event.altKey || event.metaKey) return null;
  event.preventDefault();
  return (target + count) % count;
}
