// What is said of each tokenizer, against the first.

/** @import { TextVerdict } from "../../requests.js" */
import { counted, grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";
import { facts } from "../parts.js";
import { LETTERS } from "./lined-up.js";

/**
 * @param {number} at The tokenizer's place among those compared.
 * @param {string} name
 * @param {TextVerdict} verdict
 */
export function drawVerdict(at, name, verdict) {
  const letter = element("span", { class: `chip c${at}` }, LETTERS.charAt(at));
  const title = element("h3", {}, letter, " ", element("bdi", {}, name), " against A");
  const lines = facts([["on your text", ...onText(verdict)]]);
  return element("div", { class: "verdict" }, title, lines);
}

/** @param {TextVerdict} verdict */
function onText({ kind, places, passage, index }) {
  const count = counted(places, "place");
  const where = `${passage && `in ${passage}, `}at token ${grouped(index)} of the text’s own`;
  switch (kind) {
    case "same":
      return said("good", "The same ids", "");
    case "template":
      return said("warn", "Different templates", "The text’s own ids are the same.");
    case "type ids":
      return said("warn", "Different type ids", "The ids are the same.");
    case "ids":
      return said("bad", "Different ids", `In ${count}, first ${where}.`);
    case "vocabulary":
      return said(
        "",
        "Different vocabularies",
        places ? `The cuts differ in ${count}.` : "The cuts are the same.",
      );
  }
}

/**
 * @param {"good" | "warn" | "bad" | ""} tone
 * @param {string} badge
 * @param {string} sentence
 */
function said(tone, badge, sentence) {
  return [element("span", { class: `badge ${tone}` }, badge), ` ${sentence}`];
}
