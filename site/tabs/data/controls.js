import { element } from "../../widgets/dom.js";
import { muted } from "../parts.js";

const DEFAULT_BATCH_SIZE = 8;
const LARGEST_NUMBER = 10 ** 9;
/** Python's name for each, and the usual one. */
const ENCODINGS = {
  "": "UTF-8",
  "utf-16": "UTF-16",
  cp1252: "Western (Windows-1252)",
  cp1250: "Central European (Windows-1250)",
  cp1251: "Cyrillic (Windows-1251)",
  mac_roman: "Mac Roman",
  gb18030: "Simplified Chinese (GB 18030)",
  cp950: "Traditional Chinese (Big5)",
  cp932: "Japanese (Shift JIS)",
  cp949: "Korean (EUC-KR)",
};

/**
 * @typedef {object} Listeners
 * @property {() => void} onReadAgain A setting has changed that the counts depend on.
 * @property {() => void} onLength The maximum length is changing.
 * @property {() => void} onLengthChosen
 * @property {() => void} onBatchSize
 */

/**
 * The tab's settings.
 * @param {Listeners} listeners
 */
export function controls({ onReadAgain, onLength, onLengthChosen, onBatchSize }) {
  const field = element("select", { id: "data-field" });
  const encoding = element("select", { id: "data-encoding" });
  encoding.append(...Object.entries(ENCODINGS).map(([name, label]) => new Option(label, name)));
  const maxLength = numberInput("data-max-length", "none");
  const batchSize = numberInput("data-batch-size", String(DEFAULT_BATCH_SIZE));
  const others = element("input", { type: "checkbox", autocomplete: "off" });
  const othersLabel = element("label", { class: "check" }, others, "With Compare’s tokenizers");
  const othersHint = muted("Add tokenizers in Compare to count with several.");
  const view = element(
    "div",
    { class: "row data-controls" },
    labelled("Field", field),
    labelled("Encoding", encoding),
    labelled("Maximum length to try", maxLength),
    labelled("Batch size", batchSize),
    othersLabel,
    othersHint,
  );

  for (const each of [field, encoding, others]) each.addEventListener("change", onReadAgain);
  maxLength.addEventListener("input", onLength);
  maxLength.addEventListener("change", onLengthChosen);
  batchSize.addEventListener("input", onBatchSize);

  /** @param {number} count How many tokenizers Compare has. */
  function offerOthers(count) {
    othersLabel.hidden = count === 0;
    othersHint.hidden = count > 0;
  }
  offerOthers(0);

  return {
    view,
    offerOthers,

    /** @param {boolean} hasFiles */
    reset(hasFiles) {
      view.hidden = !hasFiles;
      field.replaceChildren(new Option("Automatic", ""));
      encoding.value = maxLength.value = "";
      if (!hasFiles) [batchSize.value, others.checked] = ["", false];
    },

    /** @param {string[]} names */
    offerFields(names) {
      const offered = new Set([...field.options].map((option) => option.value));
      for (const name of new Set(names)) if (!offered.has(name)) field.add(new Option(name, name));
    },

    /** @param {number | null} length */
    setMaxLength(length) {
      maxLength.value = String(length ?? "");
      onLength();
    },

    values: () => ({
      field: field.value || null,
      encoding: encoding.value || null,
      maxLength: wholeNumber(maxLength),
      batchSize: wholeNumber(batchSize) ?? DEFAULT_BATCH_SIZE,
      withOthers: others.checked,
    }),
  };
}

/**
 * @param {string} id
 * @param {string} placeholder
 */
function numberInput(id, placeholder) {
  const input = element("input", {
    id,
    placeholder,
    type: "number",
    min: "1",
    autocomplete: "off",
  });
  // What is left in the box is always the number in use.
  input.addEventListener("change", () => {
    input.value = String(wholeNumber(input) ?? "");
  });
  return input;
}

/** @param {HTMLInputElement} input */
function wholeNumber({ valueAsNumber }) {
  return valueAsNumber >= 1 ? Math.min(Math.floor(valueAsNumber), LARGEST_NUMBER) : null;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function labelled(label, control) {
  return element("div", { class: "field" }, element("label", { for: control.id }, label), control);
}
