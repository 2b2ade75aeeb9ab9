import { element } from "../../widgets/dom.js";

const DEFAULT_BATCH_SIZE = 8;
const LARGEST_NUMBER = 2 ** 31;
/** Python's name for each, and the usual one. */
const ENCODINGS = {
  "": "UTF-8",
  "utf-16": "UTF-16",
  cp1252: "Western (Windows-1252)",
  cp1250: "Central European (Windows-1250)",
  cp1251: "Cyrillic (Windows-1251)",
  mac_roman: "Mac Roman",
};

/** The tab's settings. */
export function controls() {
  const field = element("select", { id: "data-field" });
  const encoding = element("select", { id: "data-encoding" });
  encoding.append(...Object.entries(ENCODINGS).map(([name, label]) => new Option(label, name)));
  const maxLength = numberInput("data-max-length", "none");
  const batchSize = numberInput("data-batch-size", String(DEFAULT_BATCH_SIZE));
  const others = element("input", { type: "checkbox", autocomplete: "off" });
  const othersLabel = element("label", { class: "check" }, others, "With Compare’s tokenizers");

  /** @param {string[]} names */
  function offerFields(names) {
    const chosen = field.value;
    const offered = [...new Set([...names, chosen])].filter(Boolean);
    const options = offered.map((name) => new Option(name, name));
    field.replaceChildren(new Option("Automatic", ""), ...options);
    field.value = chosen;
  }
  offerFields([]);

  return {
    view: element(
      "div",
      { class: "row data-controls" },
      labelled("Field", field),
      labelled("Encoding", encoding),
      labelled("Maximum length to try", maxLength),
      labelled("Batch size", batchSize),
      othersLabel,
    ),
    inputs: { field, encoding, maxLength, batchSize, others },
    othersLabel,
    offerFields,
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
