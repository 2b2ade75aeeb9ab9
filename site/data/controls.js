/** @import { DataChoices, DataOptions } from "../requests.js" */
import { element } from "../widgets/dom.js";

const DEFAULT_BATCH_SIZE = 8;
const LARGEST_NUMBER = 10 ** 9;
// The values of Template. Those of the tokenizer's named ones start with NAMED.
const [USERS, USUAL, NAMED] = ["user's", "usual", "named:"];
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
 * @property {() => void} onInput An option is being typed.
 * @property {() => void} onChange An option is chosen.
 * @property {() => void} onBatchSize
 */

/**
 * The options of `prepare`, and the batch size for which padding is counted.
 * @param {Listeners} listeners
 */
export function controls({ onInput, onChange, onBatchSize }) {
  const trainOn = select("data-train-on", {
    assistant: "Every answer",
    last: "The last answer",
    each: "Each answer apart",
    all: "Everything",
  });
  const maxLength = numberInput("data-max-length", "none");
  const tooLong = select("data-too-long", { drop: "Drop them", cut: "Cut them" });
  const template = select("data-template", {});
  const variables = element("input", {
    id: "data-variables",
    type: "text",
    placeholder: '{"enable_thinking": false}',
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const asChat = select("data-as-chat", { "": "Automatic", yes: "A chat", no: "One text" });
  asChat.title = "Automatic: a chat if you chose a template, and otherwise one text";
  const field = select("data-field", {});
  const encoding = select("data-encoding", ENCODINGS);
  const batchSize = numberInput("data-batch-size", String(DEFAULT_BATCH_SIZE));
  const [pack, eos, others] = [checkbox(), checkbox(), checkbox()];
  const othersLabel = checked("With Compare’s tokenizers", others);
  const keepSummary = element("summary");
  const keepable = element("div", { class: "row checks" });
  const fields = element(
    "div",
    { class: "data-fields" },
    labelled("Train on", trainOn),
    labelled("Maximum length", maxLength),
    labelled("Longer rows", tooLong),
    labelled("Chat template", template),
    labelled("Variables", variables),
    labelled("Prompt and completion", asChat),
    labelled("Field", field),
    labelled("Encoding", encoding),
  );
  const checks = element(
    "div",
    { class: "row checks" },
    checked("Pack rows", pack),
    checked("Add eos to texts", eos),
    othersLabel,
  );
  const keep = element("details", {}, keepSummary, keepable);
  const view = element("div", { id: "data-options", class: "stack" }, fields, checks);
  checks.append(keep);
  /** These outlast a file and a reload. The others depend on what is open. */
  const lasting = { trainOn, maxLength, tooLong, variables, asChat, batchSize };
  /** The source of the template that the user has in Chat mode. @type {string | null} */
  let usersTemplate = null;
  /** @type {string[]} */
  let templateNames = [];
  /** The usual one stands in for it while it is not on offer. */
  let chosenTemplate = USUAL;

  template.addEventListener("change", () => {
    chosenTemplate = template.value;
  });
  view.addEventListener("change", () => {
    drawKept();
    onChange();
  });
  for (const typed of [maxLength, variables]) typed.addEventListener("input", onInput);
  batchSize.addEventListener("input", onBatchSize);

  function kept() {
    return [...keepable.querySelectorAll("input")]
      .filter((box) => box.checked)
      .map((box) => box.value);
  }

  function drawKept() {
    keepSummary.textContent = `Keep rows in spite of: ${kept().join(", ") || "no error"}`;
  }

  function drawTemplates() {
    const named = templateNames.length > 1 ? templateNames : [];
    template.replaceChildren(
      new Option("The tokenizer’s", USUAL),
      ...named.map((name) => new Option(`Its “${name}”`, NAMED + name)),
      ...(usersTemplate === null ? [] : [new Option("Yours, from Chat", USERS)]),
    );
    template.value = chosenTemplate;
    template.value ||= USUAL;
  }
  drawTemplates();

  return {
    view,
    /** It is no option of `prepare`, and goes beside the figure that it changes. */
    batchSize: labelled("Batch size", batchSize),

    /** @param {DataChoices} choices */
    offer({ templates, keepable: names }) {
      templateNames = templates;
      drawTemplates();
      if (keepable.childElementCount > 0) return;
      keepable.append(...names.map((name) => checked(name, checkbox(name))));
    },

    /**
     * A template that the user has just written or dropped is the one that they mean.
     * @param {string | null} source
     */
    offerUsersTemplate(source) {
      if (source === usersTemplate) return;
      usersTemplate = source;
      if (source !== null) chosenTemplate = USERS;
      drawTemplates();
    },

    /** @param {boolean} hasOthers Whether Compare has any tokenizer. */
    offerOthers(hasOthers) {
      othersLabel.hidden = !hasOthers;
    },

    /** @param {string[]} names */
    offerFields(names) {
      const offered = new Set([...field.options].map((option) => option.value));
      for (const name of new Set(names)) if (!offered.has(name)) field.add(new Option(name, name));
    },

    /** What was chosen for one data set says nothing about the next. */
    resetForFiles() {
      field.replaceChildren(new Option("Automatic", ""));
      encoding.value = "";
      for (const box of keepable.querySelectorAll("input")) box.checked = false;
      drawKept();
    },

    /** What the workspace keeps. */
    saved() {
      const values = Object.entries(lasting).map(([name, { value }]) => [name, value]);
      // With the user's template, so that after a reload it does not pass for one just written.
      const templates = { chosenTemplate, usersTemplate };
      return { ...Object.fromEntries(values), ...templates, pack: pack.checked, eos: eos.checked };
    },

    /** @param {Record<string, unknown>} [saved] */
    restore(saved = {}) {
      for (const [name, control] of Object.entries(lasting)) {
        control.value = String(saved[name] ?? "");
        if ("selectedIndex" in control) control.selectedIndex = Math.max(control.selectedIndex, 0);
      }
      [pack.checked, eos.checked, others.checked] = [
        saved.pack === true,
        saved.eos !== false,
        false,
      ];
      chosenTemplate = String(saved.chosenTemplate ?? USUAL);
      usersTemplate = typeof saved.usersTemplate === "string" ? saved.usersTemplate : null;
      drawTemplates();
    },

    /** @param {number} length */
    setMaxLength(length) {
      maxLength.value = String(length);
    },

    values() {
      const named = template.value.startsWith(NAMED) ? template.value.slice(NAMED.length) : null;
      /** @type {DataOptions} */
      const options = {
        train_on: /** @type {DataOptions["train_on"]} */ (trainOn.value),
        max_length: wholeNumber(maxLength),
        too_long: /** @type {DataOptions["too_long"]} */ (tooLong.value),
        pack: pack.checked,
        add_eos: eos.checked,
        keep: kept(),
        variables: variables.value.trim(),
        template: template.value === USERS ? usersTemplate : named,
        field: field.value || null,
        prompt_as_chat: asChat.value ? asChat.value === "yes" : null,
      };
      return {
        options,
        encoding: encoding.value || null,
        batchSize: wholeNumber(batchSize) ?? DEFAULT_BATCH_SIZE,
        withOthers: others.checked,
        isUsersTemplate: template.value === USERS,
      };
    },
  };
}

/**
 * @param {string} id
 * @param {Record<string, string>} labels By value.
 */
function select(id, labels) {
  const options = Object.entries(labels).map(([value, label]) => new Option(label, value));
  return element("select", { id, autocomplete: "off" }, ...options);
}

function checkbox(value = "") {
  return element("input", { type: "checkbox", value, autocomplete: "off" });
}

/**
 * @param {string} label
 * @param {HTMLInputElement} box
 */
function checked(label, box) {
  return element("label", { class: "check" }, box, label);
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
