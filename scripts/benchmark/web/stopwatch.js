// Injected ahead of a page's own scripts. It times the page from the inside, in seconds.

{
  /** @type {(selector: string, happened: (found: Element) => boolean) => Promise<void>} */
  const change = (selector, happened) =>
    new Promise((resolve) => {
      const observer = new MutationObserver((records) => {
        const found = document.querySelector(selector);
        if (!found || !records.some(({ target }) => found.contains(target))) return;
        if (!happened(found)) return;
        observer.disconnect();
        resolve();
      });
      observer.observe(document, { childList: true, characterData: true, subtree: true });
    });

  /** A message posted during a frame arrives once that frame is painted. */
  const painted = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      requestAnimationFrame(() => port2.postMessage(null));
    });

  /** @type {Record<string, number>} */
  const figures = {};

  change("[data-testid=ids]", (ids) => Boolean(ids.textContent)).then(() => {
    figures.firstIds = performance.now() / 1000;
  });

  addEventListener(
    "keydown",
    async ({ key, timeStamp }) => {
      if (key.length > 1) return;
      await change("#tokens", (tokens) => Boolean(tokens.textContent));
      await painted();
      figures.keystroke = (performance.now() - timeStamp) / 1000;
    },
    { capture: true },
  );

  addEventListener(
    "change",
    async ({ target }) => {
      if (!(target instanceof Element) || target.id !== "text-file") return;
      await change("#token-count", (count) => Boolean(count.textContent));
      const counted = performance.now();
      // The page draws the verdict once the first changes are listed.
      await change("#verdict", (verdict) => Boolean(verdict.textContent));
      figures.roundTrip = (performance.now() - counted) / 1000;
    },
    { capture: true },
  );

  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) {
      figures.longestTask = Math.max(figures.longestTask ?? 0, duration / 1000);
    }
  }).observe({ type: "longtask" });

  Object.assign(window, { benchmarkFigures: figures });
}
