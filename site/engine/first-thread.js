// index.html runs this by itself, so that Python starts while the other modules are still loading.
import { Thread } from "./thread.js";

export const firstThread = new Thread();

// By now main.js has run, and importing it again only tells whether it could.
addEventListener("load", () => {
  import(new URL("../main.js", import.meta.url).href).catch(async (error) => {
    (await import("./missing-files.js")).reportMissingFiles(error);
  });
});
