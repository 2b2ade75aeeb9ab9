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
 */
export function drawVerdict(at, name, { on_text: text, on_any_text: file }) {
  const title = element("h3", {}, letter(at), " ", element("bdi", {}, name), " against A");
  if (!text || !file) return title;
  const lines = facts([
    ["on your text", ...onText(text)],
    ["on any text", ...onAnyText(file, at), ...storedSettings(file), ...differences(file)],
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
 * @param {FileVerdict} verdict
 * @param {number} at
 */
function onAnyText({ witness, may_change_ids: mayChange }, at) {
  if (witness) {
    const text = spelled(witness.text);
    return [...said("bad", "Not the same", "The ids differ on "), text, ...sides(witness, at)];
  }
  return mayChange
    ? said("warn", "May differ", "The files differ, but no text was found that shows it.")
    : said("good", "Always the same", "Nothing that decides the ids differs.");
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
function storedSettings({ stored_settings: names }) {
  if (names.length === 0) return [];
  const sentence = `The files store different ${names.join(" and ")}, which is left off here.`;
  return [element("p", { class: "note warn" }, sentence)];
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
