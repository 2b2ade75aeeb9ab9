// Runs only if the page's scripts did not load, so it needs none of them.

/**
 * Say which files the host lacks. A browser tells only that some module failed.
 * @param {Error} error
 */
export async function reportMissingFiles(error) {
  const { hashes } = await (await fetch("site.json")).json();
  const scripts = Object.keys(hashes).filter((path) => path.endsWith(".js"));
  const answers = await Promise.all(scripts.map((path) => fetch(path, { method: "HEAD" })));
  const missing = scripts.filter((_, at) => !answers[at]?.ok);
  const alert = document.getElementById("error");
  const status = document.getElementById("status");
  if (!alert || !status) return;
  alert.textContent = missing.length
    ? `The page cannot start, because the site was uploaded without ${missing.join(", ")}.`
    : `The page cannot start: ${error.message}`;
  alert.hidden = false;
  status.dataset.state = "error";
  status.textContent = "Needs attention";
  document.getElementById("progress")?.remove();
}
