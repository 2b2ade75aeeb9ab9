// Runs in JupyterLite's pages. A widget lives in the kernel that made it, and a reload ends every
// kernel. JupyterLite never answers the widget manager's question about a widget that is gone, so
// it would say "Loading widget..." for ever. This puts a note in its place.
(async () => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const NOTE = "This widget ended with its kernel. Choose Run › Run All Cells to get it back.";
  // The id of the kernel that holds each widget. A notebook may be renamed, or closed and opened
  // again, and still have that kernel.
  const kernelOf = new Map();
  const watched = new WeakSet();

  // Until `hasStarted`, a notebook that was just opened does not know which kernel it has.
  function replaceEndedWidgets({ content: { model }, sessionContext }, hasStarted) {
    if (!model) return;
    const isAlive = ({ model_id: widget }) =>
      kernelOf.has(widget) &&
      (!hasStarted || kernelOf.get(widget) === sessionContext.session?.kernel?.id);
    const wasDirty = model.dirty;
    for (const { outputs } of model.cells) {
      for (let at = 0; at < (outputs?.length ?? 0); at++) {
        const view = outputs.get(at).data[WIDGET];
        if (!view || isAlive(view)) continue;
        outputs.set(at, {
          output_type: "display_data",
          data: { "text/plain": NOTE },
          metadata: {},
        });
      }
    }
    model.dirty = wasDirty;
  }

  async function watch(panel) {
    if (!panel?.content?.model?.cells || watched.has(panel)) return;
    watched.add(panel);
    const { context, sessionContext } = panel;
    const kernelId = () => sessionContext.session?.kernel?.id;
    let hasStarted = false;
    const check = () => replaceEndedWidgets(panel, hasStarted);
    sessionContext.iopubMessage.connect((_, { header, content }) => {
      if (header.msg_type === "comm_open") kernelOf.set(content.comm_id, kernelId());
    });
    sessionContext.statusChanged.connect((_, status) => {
      // A kernel keeps its id through a restart.
      if (!["restarting", "autorestarting", "dead"].includes(status)) return;
      for (const [widget, kernel] of kernelOf) if (kernel === kernelId()) kernelOf.delete(widget);
      check();
    });
    sessionContext.kernelChanged.connect(check);
    await context.ready;
    check();
    await sessionContext.ready;
    hasStarted = true;
    check();
  }

  // JupyterLite gives no sign when it has put its application on the window.
  while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 100));
  const { shell } = window.jupyterapp;
  shell.currentChanged?.connect(() => watch(shell.currentWidget));
  watch(shell.currentWidget);
})();
