/** @import { ExplainedPart, Pointed, ShownStage } from "../../requests.js" */
/** @import { Context } from "../../types.js" */
/** @import { Tab } from "../parts.js" */
import { visible } from "../../widgets/chips.js";
import { grouped } from "../../widgets/counts.js";
import { button, element } from "../../widgets/dom.js";
import { enablePager } from "../../widgets/pager.js";
import { asker, capitalized, muted, spelled, stepFor } from "../parts.js";
import { explainedToken, placedToken } from "./token-detail.js";

const COLOURS = 6;

/**
 * @param {Context} context
 * @param {() => void} showTab
 * @returns {Tab}
 */
export function makeTab(context, showTab) {
  const place = { row: 0, sequence: 0, part: 0 };
  let selected = 0;
  /** A token that was clicked on the first screen. @type {Pointed | null} */
  let wanted = null;
  /** @type {HTMLButtonElement[]} */
  let tokens = [];

  const stages = element("ol", { class: "stages" });
  const detail = element("section", { class: "token-card", "aria-label": "The chosen token" });
  const result = element("div", { class: "explain result" }, stages, detail);
  const { ask, problem } = asker(context, result);
  const where = element("span", { class: "muted", "aria-live": "polite" });
  const earlier = button("‹ Earlier", () => turn(-1));
  const later = button("Later ›", () => turn(1));
  earlier.className = later.className = "quiet";
  const pager = element("div", { class: "row", hidden: "" }, where, earlier, later);

  /** @param {number} by */
  function turn(by) {
    place.part += by;
    selected = 0;
    refresh();
  }

  async function refresh() {
    const clicked = wanted;
    const at = clicked?.source ? { at: clicked.source.span[0], id: clicked.piece.id } : {};
    const answer = await ask("explain.stages", { ...place, ...at }, { label: "Explaining" });
    if (!answer) return;
    wanted = null;
    place.part = answer.part;
    place.row = answer.row;
    drawPager(answer);
    const hadFocus = stages.contains(document.activeElement);
    stages.replaceChildren(...answer.stages.map(drawStage));
    const index = Math.max(0, Math.min(answer.selected ?? selected, tokens.length - 1));
    if (hadFocus) tokens[index]?.focus();
    await (clicked && !clicked.source ? show(index, { id: clicked.piece.id }) : show(index));
  }

  /** @param {ExplainedPart} answer */
  function drawPager({ part, parts, span, row, rows }) {
    const paired = context.inputs().mode === "text" && context.inputs().pair !== null;
    const notes = [
      rows > 1 && `line ${grouped(row + 1)} of ${grouped(rows)}`,
      paired && (place.sequence ? "the second text" : "the first text"),
      parts > 1 && `characters ${span.map(grouped).join("–")}`,
    ].filter(Boolean);
    where.textContent = `Showing ${notes.join(", ")}. Click a token above to go to it.`;
    pager.hidden = notes.length === 0;
    earlier.hidden = later.hidden = parts === 1;
    enablePager(earlier, later, part > 0, part < parts - 1);
  }

  /** @param {ShownStage} stage */
  function drawStage(stage) {
    const label = element("div", { class: "stage-name" }, capitalized(stage.kind));
    if (stage.name) label.append(element("span", { class: "muted" }, stage.name));
    const body = stage.kind === "model" ? drawTokens(stage) : drawPieces(stage);
    const left = stage.count - stage.pieces.length;
    if (left > 0) body.append(muted(`and ${grouped(left)} more`));
    return element("li", { "data-kind": stage.kind }, label, body);
  }

  /** @param {ShownStage} stage */
  function drawTokens({ pieces, ids, kinds }) {
    tokens = pieces.map((piece, at) => {
      const made = button("", () => show(at));
      made.className = "token";
      const look = kinds[at] === "text" ? `c${at % COLOURS}` : kinds[at];
      made.append(spelled(piece, `chip ${look}`), element("small", {}, String(ids[at])));
      return made;
    });
    if (tokens.length === 0) return muted("No tokens");
    const attributes = { class: "pieces", role: "toolbar", "aria-label": "Tokens" };
    const body = element("div", attributes, ...tokens);
    body.addEventListener("keydown", (event) => {
      const from = tokens.findIndex((token) => token.matches(":focus"));
      const next = stepFor(event, from, tokens.length);
      if (next === null) return;
      tokens[next]?.focus();
      show(next);
    });
    return body;
  }

  /**
   * @param {number} index
   * @param {{id: number}} [placed] A token that the template or padding put in.
   */
  async function show(index, placed) {
    selected = index;
    for (const [at, token] of tokens.entries()) {
      token.ariaPressed = String(at === index && !placed);
      token.tabIndex = at === index ? 0 : -1;
    }
    if (!placed && tokens.length === 0) return detail.replaceChildren(muted("No token to show."));
    const options = { key: "explain token" };
    if (placed) {
      const facts = await ask("explain.facts", placed, options);
      if (facts) detail.replaceChildren(...placedToken(facts));
    } else {
      const origin = await ask("explain.origin", { ...place, index }, options);
      if (origin) detail.replaceChildren(...explainedToken(origin));
    }
  }

  context.onTokenClick((token) => {
    wanted = token;
    place.row = token.row;
    place.sequence = token.source?.sequence ?? place.sequence;
    showTab();
  });

  return {
    id: "explain",
    title: "Explain",
    hint: "The text after each stage. Click a token to see how it arose.",
    panel: element("div", { class: "panel" }, problem, pager, result),
    refresh,
  };
}

/** @param {ShownStage} stage */
function drawPieces({ kind, changed, pieces, ids, kinds }) {
  if (!changed) return muted("No change");
  const [only] = pieces;
  if (only === undefined) return muted("Nothing");
  if (pieces.length === 1 && ids[0] === null) {
    return element("div", { class: "stage-text", dir: "auto" }, ...visible(only));
  }
  const beforeModel = ["added tokens", "normalizer", "pre-tokenizer"].includes(kind);
  const boxes = pieces.map((piece, at) =>
    spelled(piece, `piece ${beforeModel && ids[at] !== null ? "special" : kinds[at]}`),
  );
  return element("div", { class: "pieces" }, ...boxes);
}
