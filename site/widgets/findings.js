/** @import { ShownFinding } from "../requests.js" */
import { element } from "./dom.js";

const SEVERITY_WORDS = { error: "Error", warning: "Warning", note: "Note" };

/** @param {ShownFinding["severity"]} severity */
export function severityBadge(severity) {
  return element("span", { class: "severity" }, SEVERITY_WORDS[severity]);
}

/**
 * A list of findings, or of other things that have a name and a sentence but no severity.
 * @param {(Omit<ShownFinding, "severity"> & Partial<ShownFinding>)[]} findings
 */
export function findingList(findings) {
  const items = findings.map(({ name, severity, message }) => {
    const item = element("li", {}, element("strong", {}, name), element("p", {}, message));
    if (severity) {
      item.dataset.severity = severity;
      item.prepend(severityBadge(severity), " ");
    }
    return item;
  });
  return element("ul", { class: "findings" }, ...items);
}
