/** @import { Context } from "../types.js" */
/** @import { Tab } from "./parts.js" */
import { button, element } from "../widgets/dom.js";
import { stepFor } from "./parts.js";

/**
 * A tab is a folder here, and a module of the same name in tokweb/page/tabs/. The folder has a
 * script that exports `makeTab`, and a style sheet named for the tab's id.
 * @type {Promise<{makeTab: (context: Context, show: () => void) => Tab}>[]}
 */
const TABS = [
  import("./explain/explain.js"),
  import("./check/check.js"),
  import("./compare/compare.js"),
  import("./file/file.js"),
];
// Awaited here, so that a tab which cannot be fetched fails the import of this module.
const modules = await Promise.all(TABS);

/**
 * The tabs below the first screen. Only the one that is open asks Python for anything.
 * @param {HTMLElement} container
 * @param {Context} context
 */
export function mount(container, context) {
  /** @type {Tab | null} */
  let current = null;
  const tabs = modules.map(({ makeTab }, at) => makeTab(context, () => show(at)));
  addStyles(container, ["tabs.css", ...tabs.map(({ id }) => `${id}/${id}.css`)]);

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
    return refresh();
  }

  /**
   * A tab opens itself. It is scrolled to once it is drawn, as only then is its height known.
   * @param {number} at
   */
  async function show(at) {
    await open(tabs[at] ?? null);
    container.scrollIntoView({ block: "nearest" });
  }

  function refresh() {
    return context.tokenizer() && current?.refresh();
  }

  container.append(element("div", { class: "tab-bar" }, list, hint, close));
  container.append(...tabs.map((tab) => tab.panel));
  open(null);
  context.onChange(refresh);
}

/**
 * @param {HTMLElement} container Hidden until the styles have come.
 * @param {string[]} paths
 */
async function addStyles(container, paths) {
  container.style.visibility = "hidden";
  const loads = paths.map((path) => {
    const link = element("link", { rel: "stylesheet", href: new URL(path, import.meta.url).href });
    document.head.append(link);
    return new Promise((done) => {
      link.addEventListener("load", done);
      link.addEventListener("error", done);
    });
  });
  await Promise.all(loads);
  container.style.removeProperty("visibility");
}
