// index.html runs this by itself, so that Python starts while the other modules are still loading.
import { Thread } from "./thread.js";

export const firstThread = new Thread();
