// The notice that transformers gives other ids than the file does, and the switch between the two.

/** @import { ReaderDifference, ReaderSide, Readers } from "../requests.js" */
/** @import { Settings } from "../types.js" */
/** @import { Workbench } from "../state/workbench.js" */
import { Signal } from "../state/signal.js";
import { visible } from "../widgets/chips.js";
import { button, byId, element } from "../widgets/dom.js";

/** @typedef {Settings["reader"]} Reader */

/** @type {[Reader, string][]} */
export const READER_LABELS = [
  ["file", "As the file says"],
  ["transformers", "As transformers loads it"],
];
/** The switch was set from elsewhere on the page. @type {Signal<Reader>} */
export const readerChosen = new Signal();
const LIST = new Intl.ListFormat("en-GB");

/** @param {Workbench} bench */
export function mountReaders(bench) {
  /** The last answer about the tokenizer that is open. @type {Readers | null} */
  let known = null;
  let drawn = "";
  const said = element("p", { role: "status" });
  const onText = element("span", { class: "result" });
  const tryIt = button("Try that text", () => {
    const text = known?.difference?.witness ?? "";
    const changes = { text, pair: null, settings: { batch: false } };
    bench.replace(changes, "The text that shows the difference");
  });
  tryIt.className = "quiet";
  const choices = READER_LABELS.map(([reader, label]) => button(label, () => choose(reader)));
  const switcher = element("fieldset", { class: "row presets", "aria-label": "Give the ids" });
  switcher.append(...choices);
  const notice = element("div", { id: "readers", class: "message wide", hidden: "" });
  notice.append(said, element("div", { class: "row" }, switcher, onText, tryIt));
  byId("tokenizer-card").after(notice);

  /** @param {Reader} reader */
  function choose(reader) {
    const now = bench.inputs.settings;
    if (reader === now.reader) return;
    const difference = known?.difference;
    const followed = difference && follow(now, difference[now.reader], difference[reader]);
    bench.set({ ...followed, reader });
  }

  function draw() {
    const { reader } = bench.inputs.settings;
    for (const [at, [each]] of READER_LABELS.entries()) {
      choices[at]?.setAttribute("aria-pressed", String(each === reader));
    }
    const { difference = null, problem = null } = known ?? {};
    const left = leftOff(bench);
    const differs = Boolean(difference?.witness || difference?.differ_on_text);
    const worthSaying = differs || problem || (difference && left.length > 0);
    const hadFocus = notice.contains(document.activeElement);
    notice.hidden = !known || !(worthSaying || reader === "transformers");
    notice.classList.toggle("warn", differs || (reader === "transformers" && !difference));
    switcher.hidden = !difference && reader === "file";
    tryIt.hidden = !difference?.witness;
    if (hadFocus && (notice.hidden || switcher.hidden)) byId("tokenizer-file").focus();
    onText.textContent = differs ? aboutTheText(difference?.differ_on_text, left) : "";

    const sentences = element("span");
    if (difference) sentences.append(...aboutTheFiles(difference, left));
    else if (known) sentences.append(nothingToCompare(problem));
    // A screen reader would read an unchanged sentence out again after every keystroke.
    if (sentences.textContent !== drawn) said.replaceChildren(sentences);
    drawn = sentences.textContent;
  }

  /** @param {boolean} quiet */
  async function ask(quiet) {
    const options = { quiet, label: "Comparing with transformers" };
    const answer = await bench.view("readers.verdict", {}, options);
    if (!answer) return;
    known = answer;
    draw();
    // The page is ready while the search goes on.
    if (answer.difference?.searching) ask(true);
  }

  bench.tokenizerChanged.on(() => {
    known = null;
    draw();
  });
  readerChosen.on(choose);
  bench.inputsChanged.on(draw);
  bench.painted.on(async () => {
    // A first visit should not wait for the code that compares, and the example needs none of it.
    const isExample = bench.loaded?.source.kind === "example";
    const isSettled = known ? known.difference === null : isExample;
    if (!isSettled || (!known && bench.inputs.settings.reader === "transformers")) await ask(false);
  });
}

/**
 * The settings that go along with the switch: those that are still as the old reader had them.
 * @param {Settings} now
 * @param {ReaderSide} from
 * @param {ReaderSide} to
 * @returns {Partial<Settings>}
 */
function follow(now, from, to) {
  const untouched = Object.entries(to.settings).filter(([name]) => {
    return Reflect.get(now, name) === Reflect.get(from.settings, name);
  });
  return Object.fromEntries(untouched);
}

/**
 * What the file stores, and a plain call in transformers leaves off.
 * @param {Workbench} bench
 */
function leftOff({ loaded }) {
  const { stores_padding: pads, stores_truncation: cuts } = loaded?.info ?? {};
  return [...(pads ? ["padding"] : []), ...(cuts ? ["truncation"] : [])];
}

/**
 * @param {ReaderDifference} difference
 * @param {string[]} left
 */
function aboutTheFiles(difference, left) {
  const { class_name: name, parts, witness } = difference;
  const loads = `transformers loads these files as ${name}`;
  const stored = `the ${LIST.format(left)} that the file stores`;
  if (witness === null && !difference.differ_on_text) {
    if (left.length > 0) return [`${loads}, and leaves off ${stored}.`];
    const found =
      parts.length > 0 ? "No text was found that gets other ids" : "The ids are the same";
    return [`${loads}. ${found} that way.`];
  }
  /** @type {(Node | string)[]} */
  const made = [`${loads}, and gives other ids: they differ in the ${LIST.format(parts)}. `];
  if (witness !== null) {
    const [file, theirs] = [difference.file, difference.transformers].map(witnessIds);
    const text = element("bdi", {}, ...visible(witness));
    made.push("The text ", text, ` gives ${file} as the file says, and ${theirs} there. `);
  }
  return left.length > 0 ? [...made, `It also leaves off ${stored}.`] : made;
}

/** @param {ReaderSide} side */
function witnessIds({ witness_ids: ids, more_ids: more }) {
  return `[${ids.join(", ")}${more ? ", …" : ""}]`;
}

/**
 * @param {boolean | null | undefined} differs
 * @param {string[]} left
 */
function aboutTheText(differs, left) {
  if (differs === null) return "Your text is too long to check as you type; switch to see its ids.";
  if (differs) return "Your text gets other ids each way.";
  const aside = left.length > 0 ? `, ${LIST.format(left)} aside` : "";
  return `Your text gets the same ids each way${aside}.`;
}

/** @param {string | null} problem */
function nothingToCompare(problem) {
  if (problem === null) {
    return (
      "These ids are as the file says. To see transformers’ own, open a tokenizer’s Hugging Face " +
      "files together with their tokenizer_config.json."
    );
  }
  return `These ids are as the file says, and transformers may give others: ${problem}.`;
}
