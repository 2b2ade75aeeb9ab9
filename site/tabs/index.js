/** @import { Context } from "../types.js" */
/** @import { Tab } from "./parts.js" */
import { button, element } from "../widgets/dom.js";
import { checkTab } from "./check/check.js";
import { compareTab } from "./compare/compare.js";
import { explainTab } from "./explain/explain.js";
import { fileTab } from "./file/file.js";
import { stepFor } from "./parts.js";

/**
 * The tabs below the first screen. Only the one that is open asks Python for anything.
 * @param {HTMLElement} container
 * @param {Context} context
 */
export function mount(container, context) {
  const styles = new URL("tabs.css", import.meta.url).href;
  const link = element("link", { rel: "stylesheet", href: styles });
  container.style.visibility = "hidden";
  for (const done of ["load", "error"]) {
    link.addEventListener(done, () => container.style.removeProperty("visibility"));
  }
  document.head.append(link);

  const explain = explainTab(context);
  const tabs = [explain, checkTab(context), compareTab(context), fileTab(context)];
  /** @type {Tab | null} */
  let current = null;

  const handles = tabs.map((tab) => {
    const handle = button(tab.title, () => open(tab));
    handle.id = `tab-${tab.id}`;
    handle.role = "tab";
    handle.setAttribute("aria-controls", `panel-${tab.id}`);
    tab.panel.id = `panel-${tab.id}`;
    tab.panel.role = "tabpanel";
    tab.panel.setAttribute("aria-labelledby", handle.id);
    return handle;
  });
  const list = element("div", { class: "tabs", role: "tablist", "aria-label": "Inspect" });
  list.append(...handles);
  list.addEventListener("keydown", (event) => {
    const at = current ? tabs.indexOf(current) : 0;
    const next = stepFor(event, at, handles.length);
    if (next === null) return;
    handles[next]?.focus();
    open(tabs[next] ?? null);
  });
  const hint = element("p", { class: "muted" });
  const close = button("Close", () => {
    handles[current ? tabs.indexOf(current) : 0]?.focus();
    open(null);
  });
  close.className = "quiet";

  /** @param {Tab | null} tab */
  function open(tab) {
    current = tab;
    for (const [at, handle] of handles.entries()) {
      const selected = tabs[at] === tab;
      handle.ariaSelected = String(selected);
      handle.tabIndex = selected || (!tab && at === 0) ? 0 : -1;
    }
    for (const each of tabs) each.panel.hidden = each !== tab;
    hint.textContent = tab?.hint ?? "Find out why these are the ids, or why yours are not.";
    close.hidden = !tab;
    refresh();
  }

  function refresh() {
    if (context.tokenizer()) current?.refresh();
  }

  container.append(element("div", { class: "tab-bar" }, list, hint, close));
  container.append(...tabs.map((tab) => tab.panel));
  open(null);
  context.onChange(refresh);
  context.onTokenClick((token) => {
    explain.choose(token);
    if (current === null || current === explain) open(explain);
  });
}
