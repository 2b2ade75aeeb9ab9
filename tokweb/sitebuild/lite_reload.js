// Runs in JupyterLite's pages. A reload starts a new kernel, which has none of the saved widgets.
// JupyterLite never answers the widget manager's question about them, so each would say
// "Loading widget..." for ever. This puts a note in their place.
(async () => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const NOTE = "This widget ended with its kernel. Choose Run › Run All Cells to get it back.";
  // A notebook that is closed and opened again may still have its kernel, and so its widgets.
  const opened = new Set();

  async function replaceSavedWidgets(panel) {
    const { context, content } = panel ?? {};
    if (!content?.model?.cells || opened.has(context.path)) return;
    opened.add(context.path);
    await context.ready;
    const wasDirty = content.model.dirty;
    for (const { outputs } of content.model.cells) {
      for (let at = 0; at < (outputs?.length ?? 0); at++) {
        if (WIDGET in outputs.get(at).data) {
          outputs.set(at, {
            output_type: "display_data",
            data: { "text/plain": NOTE },
            metadata: {},
          });
        }
      }
    }
    content.model.dirty = wasDirty;
  }

  // JupyterLite gives no sign when it has put its application on the window.
  while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 100));
  const { shell } = window.jupyterapp;
  shell.currentChanged?.connect(() => replaceSavedWidgets(shell.currentWidget));
  replaceSavedWidgets(shell.currentWidget);
})();
