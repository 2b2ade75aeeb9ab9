/**
 * Store the page for offline use, with every preset that this visit has fetched or will fetch.
 * Call it once the first ids are drawn, so that its downloads do not delay them.
 */
export async function keepOffline() {
  try {
    await navigator.serviceWorker.register("sw.js");
    const { active } = await navigator.serviceWorker.ready;
    // The service worker has not seen what was fetched before it ran, such as a link's preset.
    new PerformanceObserver((fetched) => {
      for (const { name } of fetched.getEntries()) {
        if (name.includes("/presets/")) active?.postMessage(name);
      }
    }).observe({ type: "resource", buffered: true });
  } catch {
    // Without a service worker the page still works, only not offline.
  }
}
