// What is said of each tokenizer, against the first.

/** @import { ComparedTokenizer, FileVerdict, TextVerdict, Witness } from "../../requests.js" */
import { chip } from "../../widgets/chips.js";
import { counted, grouped } from "../../widgets/counts.js";
import { element } from "../../widgets/dom.js";
import { findingList } from "../../widgets/findings.js";
import { capitalized, facts, muted, spelled } from "../parts.js";
import { LETTERS } from "./lined-up.js";

/**
 * @param {number} at The tokenizer's place among those compared.
 * @param {string} name
 * @param {ComparedTokenizer} compared
 * @param {boolean} lowercase It applies to the user's text only.
 */
export function drawVerdict(at, name, { on_text: text, on_any_text: file }, lowercase) {
  const title = element("h3", {}, letter(at), " ", element("bdi", {}, name), " against A");
  if (!text || !file) return title;
  const lines = facts([
    [`on your text${lowercase ? ", lowercased" : ""}`, ...onText(text)],
    [
      `on any text${lowercase ? ", without Lowercase" : ""}`,
      ...onAnyText(file, at),
      ...file.exceptions.map((sentence) => element("p", { class: "note warn" }, sentence)),
      ...differences(file),
    ],
  ]);
  return element("div", { class: "verdict" }, title, lines);
}

/** @param {number} at */
function letter(at) {
  return element("span", { class: `chip letter c${at}` }, LETTERS.charAt(at));
}

/** @param {TextVerdict} verdict */
function onText({ kind, places, passage, index }) {
  const count = counted(places, "place");
  const where = `${passage && `in ${passage}, `}at token ${grouped(index)} of the text’s own`;
  switch (kind) {
    case "same":
      return said("good", "The same ids", "");
    case "order":
      return said("bad", "Different ids", "The templates do not put the texts in the same order.");
    case "template":
      return said("warn", "Different templates", "The ids differ, but not the text’s own.");
    case "padding":
      return said("warn", "Different padding", "The pad token has another id here, or none.");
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
 * @param {FileVerdict} verdict
 * @param {number} at
 */
function onAnyText({ kind, witness }, at) {
  if (witness) {
    const [first = "", second] = witness.texts;
    const texts =
      second === undefined
        ? [spelled(first)]
        : ["the pair ", spelled(first), " and ", spelled(second)];
    return [...said("bad", "Not the same", "The ids differ on "), ...texts, ...sides(witness, at)];
  }
  if (kind === "same")
    return said("good", "Always the same", "Nothing that decides the ids differs.");
  if (kind === "corners") return said("", "Agree but for rare corners", "");
  return kind === "same but"
    ? said("warn", "The same, with exceptions", "")
    : said("warn", "May differ", "The files differ, but no text was found that shows it.");
}

/**
 * @param {Witness} witness
 * @param {number} at
 */
function sides({ pieces }, at) {
  return pieces.map((side, number) => {
    const tokens = side.map((piece, index) =>
      element("span", {}, chip(piece, index), element("small", {}, ` ${piece.id}`)),
    );
    const shown = tokens.length > 0 ? tokens : ["no tokens"];
    return element("div", { class: "witness chips" }, letter(number ? at : 0), ...shown);
  });
}

/** @param {FileVerdict} verdict */
function differences({ differences: found }) {
  if (found.length === 0) return [];
  const items = found.map(([part, message]) => ({ name: capitalized(part), message }));
  return [
    element(
      "details",
      {},
      element("summary", {}, `${counted(found.length, "difference")} between the files`),
      muted("A is called the first, and this one the second."),
      findingList(items),
    ),
  ];
}

/**
 * @param {"good" | "warn" | "bad" | ""} tone
 * @param {string} badge
 * @param {string} sentence
 */
function said(tone, badge, sentence) {
  return [element("span", { class: `badge ${tone}` }, badge), ` ${sentence}`];
}
