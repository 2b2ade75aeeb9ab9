// What a person types or pastes to name a model on the Hub.

const HOST = /^(?:https?:\/\/)?(?:www\.)?(?:huggingface|hf)\.co\//i;
const REPO = String.raw`(?:\w[\w.-]*/)??\w[\w.-]*`;
const REVISION = "refs/(?:pr|convert)/[^/]+|[^/]+";
const NAME = new RegExp(String.raw`^(${REPO})(?:@(\w[\w./-]*))?$`);
const PAGE = new RegExp(`^(${REPO})/(tree|commit|blob|resolve|raw)/(${REVISION})(?:/(.+))?$`);

/**
 * @typedef {object} HubAddress
 * @property {string} name The shortest way to write it, which reads back as the same address.
 * @property {string} repo
 * @property {string} revision
 * @property {string} folder Empty, or ending in a slash.
 * @property {string} file The file in that folder, if the address is of one.
 */

/**
 * @param {string} typed `owner/model`, `owner/model@revision`, or the address of one of its pages.
 * @returns {HubAddress}
 */
export function parseHubAddress(typed) {
  const path = unescaped(
    typed
      .trim()
      .replace(HOST, "")
      .replace(/\/?([?#].*)?$/, ""),
  );
  const [, pageRepo, view = "tree", pageRevision, inside = ""] = PAGE.exec(path) ?? [];
  const [, repo = pageRepo, revision = pageRevision ?? "main"] = NAME.exec(path) ?? [];
  if (!repo || path.split(/[/@]/).includes("..")) {
    throw new Error(
      `“${typed}” is not a Hub name. Write it like openai-community/gpt2, or paste the address ` +
        "of the model’s page or of a folder in it.",
    );
  }
  const parts = inside.split("/").filter(Boolean);
  const file = view === "tree" || view === "commit" ? "" : (parts.pop() ?? "");
  const folder = parts.map((part) => `${part}/`).join("");
  const short = revision === "main" ? repo : `${repo}@${revision}`;
  return { name: inside ? path : short, repo, revision, folder, file };
}

/** @param {string} path */
function unescaped(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
