import { batch, signal } from "@preact/signals";
import { mediaSignal } from "../app/media";
import type { Draft } from "../board/draft";
import type { BoardSession } from "../board/session";
import type { Placement } from "../board/types";
import type { Scene } from "./scene";

export const isTouch = mediaSignal("(pointer: coarse)");

/**
 * Title editing for one board. One text area holds the keyboard all the time, whether or not a title is open. As focus
 * never moves, keys typed at any speed and IME composition land where they should, without waiting for a redraw.
 */
export class Editor {
  /** The node whose title is open. */
  readonly editing = signal<string | null>(null);
  readonly text = signal("");
  /** Taps add to the selection. */
  readonly picking = signal(false);
  /** Branches that the next paste of this text will move. */
  readonly cut = signal<{ ids: ReadonlySet<string>; text: string } | null>(null);
  /** The map or the outline, while one is mounted. */
  readonly scene = signal<Scene | null>(null);
  input: HTMLTextAreaElement | null = null;
  /** Where the open node was put, when it is a new one. */
  fresh: { parent: string | null; place: Placement; previous: string | null } | null = null;
  private draft: Draft | null = null;
  private refocusing = false;

  constructor(readonly session: BoardSession) {
    session.onChange(() => {
      const id = this.editing.peek();
      if (id !== null && !session.tree.has(id)) this.commit();
    });
  }

  focus(): void {
    this.input?.focus({ preventScroll: true });
  }

  /** Selects a node, and brings it into view. */
  go(id: string | null | undefined): void {
    if (!id) return;
    this.session.select(id);
    this.scene.peek()?.show(id);
  }

  /** Opens a title with the caret at an offset, or with all of it selected. */
  edit(id: string, caret?: number): void {
    this.commit();
    const title = this.session.tree.get(id)?.title;
    if (title === undefined || !this.input || !this.session.canEdit(id)) return;
    this.input.value = title;
    this.input.setSelectionRange(caret ?? 0, caret ?? title.length);
    this.open(this.session.openDraft(id, "title"));
    this.offerKeyboard("text");
  }

  /** Adds a node and opens its title. It reaches the board only if it gets one. */
  add(parent: string | null, place: Placement): string | undefined {
    this.commit();
    if (!this.input || this.session.readOnly.peek() || (parent !== null && !this.session.canEdit(parent))) return;
    const previous = this.session.cursor.peek();
    if (parent !== null) this.session.setCollapsed([parent], false);
    const draft = this.session.draftNode(parent, place);
    this.fresh = { parent, place, previous };
    this.open(draft);
    this.offerKeyboard("text");
    return draft.id;
  }

  /** The text area has changed. With no title open, typing replaces the selected node's. */
  typed(input: HTMLTextAreaElement): void {
    if (!this.draft) {
      const id = this.session.cursor.peek();
      if (id !== null && this.session.canEdit(id)) this.open(this.session.openDraft(id, "title"));
      else if (!this.session.tree.size) this.add(null, { last: true });
    }
    if (!this.draft) return void (input.value = "");
    this.draft.write(input.value);
    this.text.value = input.value;
    this.scene.peek()?.show(this.draft.id);
  }

  /** Whether the open node is new and still has no title. */
  get isBlank(): boolean {
    return this.fresh !== null && !this.text.peek().trim() && !this.session.tree.get(this.editing.peek()!)?.title;
  }

  commit(): void {
    this.close((draft) => draft.commit());
  }

  cancel(): void {
    this.close((draft) => draft.discard());
  }

  blurred(): void {
    // A switch to another window leaves the title open: the person may be fetching something to paste.
    if (!this.refocusing && document.hasFocus()) this.commit();
  }

  private open(draft: Draft): void {
    this.draft = draft;
    batch(() => {
      this.text.value = this.input?.value ?? "";
      this.editing.value = draft.id;
      this.picking.value = false;
      this.go(draft.id);
    });
  }

  private close(finish: (draft: Draft) => void): void {
    const { draft, fresh, input, session } = this;
    if (!draft) return;
    this.draft = this.fresh = null;
    if (input) input.value = "";
    batch(() => {
      this.editing.value = null;
      finish(draft);
      if (!fresh || session.tree.has(draft.id)) return;
      if (session.view.positions.peek()[draft.id]) session.view.setPosition(draft.id, null);
      if (session.cursor.peek() === null && fresh.previous && session.tree.has(fresh.previous)) {
        session.select(fresh.previous);
      }
    });
    this.offerKeyboard("none");
  }

  /** Raises or lowers a touch screen's keyboard, which looks at `inputMode` only when focus arrives. */
  private offerKeyboard(mode: "text" | "none"): void {
    const { input } = this;
    if (!input) return;
    const focused = document.activeElement === input;
    if (isTouch.peek()) {
      input.inputMode = mode;
      this.refocusing = true;
      input.blur();
      this.refocusing = false;
    }
    if (focused || mode === "text") this.focus();
  }
}

const editors = new WeakMap<BoardSession, Editor>();

export function editorFor(session: BoardSession): Editor {
  if (!editors.has(session)) editors.set(session, new Editor(session));
  return editors.get(session)!;
}
