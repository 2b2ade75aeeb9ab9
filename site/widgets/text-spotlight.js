import { EditorSelection, EditorView, layer, RectangleMarker } from "../libraries/codemirror.js";

const NARROWEST_MARK = 4;

/** Lights up a span of an editor's text from behind, which leaves its layout and caret alone. */
export class Spotlight {
  /** @type {ReturnType<typeof EditorSelection.range> | null} */
  #range = null;

  extension = [
    layer({ above: false, update: () => true, markers: (view) => this.#marks(view) }),
    EditorView.scrollHandler.of((view, range) => range === this.#range && this.#scrollTo(view)),
  ];

  /**
   * @param {EditorView} view
   * @param {[number, number] | null} span
   * @param {boolean} reveal
   */
  show(view, span, reveal) {
    if (!span && !this.#range) return;
    const { length } = view.state.doc;
    // Its head, which scrolling goes to, is the span's start.
    this.#range =
      span && EditorSelection.range(Math.min(span[1], length), Math.min(span[0], length));
    view.dispatch({ effects: this.#range && reveal ? EditorView.scrollIntoView(this.#range) : [] });
  }

  /** @param {EditorView} view */
  #marks(view) {
    if (!this.#range || this.#range.to > view.state.doc.length) return [];
    return RectangleMarker.forRange(view, "lit-box", this.#range).map(
      ({ left, top, width, height }) =>
        new RectangleMarker("lit-box", left, top, Math.max(width ?? 0, NARROWEST_MARK), height),
    );
  }

  /**
   * CodeMirror's own scrolling would also move the page, away from what the user points at.
   * @param {EditorView} view
   */
  #scrollTo(view) {
    // The layout may not be read through the view while it scrolls, so ask the page.
    const { node, offset } = view.domAtPos(this.#range?.from ?? 0);
    const place = new Range();
    place.setStart(node, offset);
    const inner = place.getClientRects()[0] ?? elementAt(node, offset)?.getBoundingClientRect();
    const outer = view.scrollDOM.getBoundingClientRect();
    if (inner && (inner.top < outer.top || inner.bottom > outer.bottom)) {
      view.scrollDOM.scrollTop += inner.top - outer.top - outer.height / 2;
    }
    return true;
  }
}

/**
 * @param {Node} node
 * @param {number} offset
 */
function elementAt(node, offset) {
  return [node.childNodes[offset], node, node.parentNode].find((each) => each instanceof Element);
}
