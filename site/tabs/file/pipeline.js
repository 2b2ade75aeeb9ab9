/** @import { DescribedComponent } from "../../requests.js" */
import { element } from "../../widgets/dom.js";
import { capitalized, muted, spelled } from "../parts.js";

// The spaces in these settings only separate words, so they are not made visible.
const DESCRIBED = ["single", "pair", "cls", "sep", "charsmap"];

/**
 * The stages from text to ids, and from ids back to text.
 * @param {DescribedComponent[]} components
 */
export function pipelineDiagram(components) {
  const decoders = components.filter(({ kind }) => kind === "decoder");
  const encoders = components.filter(({ kind }) => kind !== "decoder");
  const none = { kind: "no decoder", name: "", settings: [] };
  return element(
    "div",
    { class: "panel" },
    muted("Encoding"),
    flow("Encoding", "text", encoders, "ids"),
    muted("Decoding"),
    flow("Decoding", "ids", decoders.length > 0 ? decoders : [none], "text"),
  );
}

/**
 * @param {string} label
 * @param {string} from
 * @param {DescribedComponent[]} components
 * @param {string} to
 */
function flow(label, from, components, to) {
  const [start, end] = [from, to].map((text) => element("span", { class: "badge" }, text));
  const nodes = [start ?? "", ...components.map(box), end ?? ""];
  const items = nodes.map((node) => element("li", {}, node));
  return element("ol", { class: "flow", "aria-label": label }, ...items);
}

/** @param {DescribedComponent} component */
function box({ kind, name, settings }) {
  const made = element("div", { class: "component", "data-kind": kind });
  if (name) made.append(element("small", {}, capitalized(kind)));
  made.append(element("strong", {}, name || capitalized(kind)));
  for (const [key, value] of settings) {
    const shown = DESCRIBED.includes(key)
      ? element("code", {}, value)
      : value
        ? spelled(value)
        : "empty";
    made.append(element("p", {}, element("span", {}, `${key} `), shown));
  }
  return made;
}
