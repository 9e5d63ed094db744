import { batch, computed, type Signal, signal } from "@preact/signals";
import { isPhone } from "../app/media";
import { common } from "../i18n/common";
import { Emitter } from "../lib/emitter";
import type { SaveQueue } from "../saving/queue";
import { toast } from "../ui/toast";
import { type Draft, type DraftHost, FieldDraft, NodeDraft } from "./draft";
import { conditionCount, type Filter, matchesFilter, prune } from "./filter";
import { NONE, sameList } from "./forest";
import { Patch } from "./patch";
import { today } from "./planning";
import { type Mark, proposalMarks } from "./proposal";
import { Replica } from "./replica";
import { Search } from "./search";
import { t } from "./strings";
import { Tree } from "./tree";
import type {
  Board,
  BoardChange,
  BoardInfo,
  BoardNode,
  Member,
  Mode,
  Operation,
  Placement,
  Presentation,
  SmallReply,
} from "./types";
import { ViewState } from "./view";

export type Panel = "details" | "chat" | "history" | "sharing";
export type ChatPrompt = "break_down" | "find_gaps" | "summarise";

const noChange = (reset = false): BoardChange => ({ reset, nodes: new Set(), parents: new Set() });

/** An open board: what the map, the outline and the panels share. */
export class BoardSession {
  readonly id: string;
  readonly info: Signal<BoardInfo>;
  readonly members = signal<Member[]>([]);
  readonly replica: Replica;
  readonly confirmedRevision: Signal<number>;
  readonly view: ViewState;
  /** Rises with every `onChange`. */
  readonly version = signal(0);

  readonly selection = signal<ReadonlySet<string>>(new Set());
  readonly cursor = signal<string | null>(null);
  readonly focus = signal<string | null>(null);
  readonly filter = signal<Filter>({});
  readonly search = new Search(() => this.watchedTree());

  readonly mode = signal<Mode>(isPhone.peek() ? "outline" : "map");
  readonly panel = signal<Panel | null>(null);
  readonly dialog = signal<"palette" | "keys" | null>(null);
  readonly chatPrompt = signal<ChatPrompt | null>(null);
  readonly proposalCount = signal(0);
  readonly previewing = signal<number | null>(null);
  readonly readOnly = computed(() => this.info.value.role === "viewer" || this.previewing.value !== null);

  readonly notices = new Emitter();
  private readonly changes = new Emitter<BoardChange>();
  private readonly reveals = new Emitter<string>();
  readonly onNotice = this.notices.on;
  readonly onChange = this.changes.on;
  readonly onReveal = this.reveals.on;

  private pastTree: Tree | null = null;
  private proposal: readonly Operation[] = [];
  private marks = new Map<string, Mark>();
  private filtered: Map<string | null, readonly string[]> | null = null;
  /** Nodes made here since the filter was set: they stay in view, whether or not they match. */
  private readonly spared = new Set<string>();
  private readonly nodeDrafts = new Set<NodeDraft>();
  private readonly draftHost: DraftHost;
  private readonly stops: (() => void)[];

  constructor(
    board: Board,
    info: BoardInfo,
    presentation: Presentation,
    readonly queue: SaveQueue,
  ) {
    this.id = board.id;
    this.info = signal(info);
    this.replica = new Replica(board);
    this.confirmedRevision = signal(board.revision);
    const { tree } = this.replica;
    this.view = new ViewState(this.id, board, presentation, (id) => tree.has(id) && !this.replica.isConfirmed(id));
    this.draftHost = {
      queue,
      revision: (id) => this.revisionSeen(id),
      get: (id) => tree.get(id),
      isConfirmed: (id) => this.replica.isConfirmed(id),
    };
    this.stops = [
      queue.onReply(({ entry, reply }) => this.replica.receive(reply, entry.operations)),
      queue.onChange(() => this.refresh()),
      this.filter.subscribe(() => {
        this.spared.clear();
        this.publish(noChange(true));
      }),
    ];
    this.refresh();
  }

  close(): void {
    for (const stop of this.stops) stop();
    this.queue.releaseAll();
    void this.view.flush();
  }

  // Reading

  get tree(): Tree {
    return this.pastTree ?? this.replica.tree;
  }

  get revision(): number {
    return this.replica.revision;
  }

  /** The tree, for a component that should redraw when it changes. */
  watchedTree(): Tree {
    void this.version.value;
    return this.tree;
  }

  node(id: string): BoardNode | undefined {
    return this.watchedTree().get(id);
  }

  shownRoots(): readonly string[] {
    const focus = this.focus.peek();
    return focus === null ? this.unfiltered(null) : [focus];
  }

  shownChildren(id: string): readonly string[] {
    return this.isCollapsed(id) ? NONE : this.unfiltered(id);
  }

  matchesFilter(id: string): boolean {
    const node = this.tree.get(id);
    return !this.filtered || (node !== undefined && matchesFilter(this.tree, node, this.filter.peek(), today()));
  }

  mark(id: string): Mark | undefined {
    return this.pastTree ? undefined : this.marks.get(id);
  }

  // Editing

  canEdit(id: string): boolean {
    return !this.readOnly.value && this.tree.has(id) && !this.tree.get(id)?.ghost;
  }

  /** Shows the operations at once, and queues them as one undo step. Says whether they were taken. */
  edit(operations: readonly Operation[]): boolean {
    if (!operations.length || !this.mayEdit()) return false;
    const ids = operations.flatMap((operation) => {
      if (operation.op === "create") return [operation.node.parent_id, operation.after];
      return operation.op === "move" ? [operation.id, operation.parent_id, operation.after] : [operation.id];
    });
    if (ids.some((id) => id && this.tree.get(id)?.ghost)) return false;
    if (!new Patch(this.tree).apply(operations)) {
      toast(t.impossible, { kind: "error" });
      return false;
    }
    this.settleDrafts(ids);
    for (const operation of operations)
      if (operation.op === "create" && this.filtered) this.spared.add(operation.node.id);
    this.queue.add({ operations, revision: this.revision });
    return true;
  }

  undo(): void {
    this.step("undo");
  }

  redo(): void {
    this.step("redo");
  }

  openDraft(id: string, field: "title" | "body"): Draft {
    if (field === "body") this.settleDrafts([id]);
    return new FieldDraft(this.draftHost, id, field);
  }

  draftNode(parentId: string | null, placement: Placement): Draft {
    this.settleDrafts([parentId, "after" in placement ? placement.after : null]);
    const draft: NodeDraft = new NodeDraft(this.draftHost, parentId, placement, () => {
      this.nodeDrafts.delete(draft);
      this.refresh();
    });
    this.nodeDrafts.add(draft);
    if (this.filtered) this.spared.add(draft.id);
    this.refresh();
    return draft;
  }

  /** Resolves when every queued edit is on the server, and rejects when that cannot be reached. */
  settled(): Promise<void> {
    return this.queue.settled();
  }

  /** Takes a change from a live event, or the reply to a call made outside the queue. */
  receive(reply: SmallReply | { board: Board }): void {
    if ("board" in reply) {
      if (reply.board.revision > this.revision) this.load(reply.board);
      return;
    }
    this.queue.acknowledge(reply);
    this.replica.receive(reply);
    this.refresh();
  }

  load(board: Board): void {
    this.replica.load(board);
    this.refresh();
  }

  // Selection and what is shown

  select(id: string | null): void {
    this.selectMany(id === null ? [] : [id]);
  }

  selectMany(ids: Iterable<string>, cursor?: string | null): void {
    const list = [...ids];
    batch(() => {
      this.selection.value = new Set(list);
      this.cursor.value = cursor ?? list.at(-1) ?? null;
    });
  }

  toggleSelected(id: string): void {
    const ids = new Set(this.selection.peek());
    if (!ids.delete(id)) ids.add(id);
    this.selectMany(ids);
  }

  /** Undoes whatever hides a node, selects it, and asks the view to scroll to it. */
  reveal(id: string): void {
    const node = this.tree.get(id);
    if (!node) return;
    const focus = this.focus.peek();
    if (focus !== null && !this.tree.contains(focus, id)) this.setFocus(null);
    this.select(id);
    if (!this.unfiltered(node.parent_id).includes(id) && this.filtered) this.filter.value = {};
    this.setCollapsed(this.tree.ancestors(id), false);
    this.reveals.emit(id);
  }

  setFocus(id: string | null): void {
    if (id === this.focus.peek() || (id !== null && !this.tree.has(id))) return;
    batch(() => {
      this.focus.value = id;
      if (id !== null) {
        this.view.setCollapsed(id, false);
        const inside = [...this.selection.peek()].filter((selected) => this.tree.contains(id, selected));
        this.selectMany(inside.length ? inside : [id]);
      }
      this.publish(noChange(true));
    });
  }

  isCollapsed(id: string): boolean {
    return this.view.collapsed.has(id);
  }

  setCollapsed(ids: Iterable<string>, collapsed: boolean): void {
    const change = noChange();
    for (const id of ids) {
      if (!this.view.setCollapsed(id, collapsed)) continue;
      change.nodes.add(id);
      change.parents.add(id);
    }
    this.publish(change);
  }

  setProposal(operations: readonly Operation[] | null): void {
    this.proposal = operations ?? [];
    this.refresh();
    const { tree } = this.replica;
    const tops = this.proposal.map((operation) => (operation.op === "create" ? operation.node.id : operation.id));
    this.setCollapsed(new Set(tops.flatMap((id) => tree.ancestors(id))), false);
  }

  showRevision(board: Board | null): void {
    if (!board && !this.pastTree) return;
    this.pastTree = board && new Tree(board.nodes);
    batch(() => {
      this.previewing.value = board?.revision ?? null;
      this.publish(noChange(true));
    });
  }

  private unfiltered(id: string | null): readonly string[] {
    return this.filtered ? (this.filtered.get(id) ?? NONE) : this.tree.children(id);
  }

  /** An unsent edit hides what others have done to its node since, so that has not been seen. */
  private revisionSeen(id: string): number {
    const touches = (operation: Operation) => operation.op === "update" && operation.id === id;
    return this.queue.unsent().find((entry) => entry.operations.some(touches))?.revision ?? this.revision;
  }

  private mayEdit(): boolean {
    if (this.readOnly.peek()) toast(this.pastTree ? t.previewOnly : t.viewOnly);
    return !this.readOnly.peek();
  }

  private settleDrafts(ids: readonly (string | null | undefined)[]): void {
    for (const draft of this.nodeDrafts) if (ids.includes(draft.id)) draft.settle(common.untitled);
  }

  private step(kind: "undo" | "redo"): void {
    if (!this.mayEdit() || this.queue.stepLocally(kind)) return;
    if (this.queue.state.peek() === "offline") toast(t.waitsForConnection);
    this.queue.add({ kind, operations: [], revision: this.revision });
  }

  private refresh(): void {
    const placeholders = [...this.nodeDrafts].map((draft) => [draft.placeholder]);
    const ghosts = this.proposal.filter((operation) => operation.op === "create");
    const unsent = this.queue.unsent().map((entry) => entry.operations);
    const change = { reset: false, ...this.replica.show([...unsent, ...placeholders], ghosts) };
    const marks = proposalMarks(this.replica.tree, this.proposal);
    for (const id of [...this.marks.keys(), ...marks.keys()]) {
      if (JSON.stringify(this.marks.get(id)) !== JSON.stringify(marks.get(id))) change.nodes.add(id);
    }
    this.marks = marks;
    batch(() => {
      this.confirmedRevision.value = this.revision;
      if (!this.pastTree) this.publish(change);
    });
  }

  private publish(change: BoardChange): void {
    if (!change.reset && !change.nodes.size && !change.parents.size) return;
    const { tree } = this;
    batch(() => {
      const focus = this.focus.peek();
      if (focus !== null && !tree.has(focus)) {
        this.focus.value = null;
        change.reset = true;
      }
      const selected = [...this.selection.peek()].filter((id) => tree.has(id));
      const cursor = this.cursor.peek();
      if (selected.length < this.selection.peek().size) {
        this.selectMany(selected, cursor !== null && tree.has(cursor) ? cursor : null);
      }
      this.applyFilter(change);
      this.version.value = this.version.peek() + 1;
      this.changes.emit(change);
    });
  }

  private applyFilter(change: BoardChange): void {
    const filter = this.filter.peek();
    const before = this.filtered;
    this.filtered = null;
    if (!conditionCount(filter)) return;
    const day = today();
    // What the person is working on does not vanish under their hands when an edit stops it matching.
    const selection = change.reset ? new Set() : this.selection.peek();
    const after = prune(
      this.tree,
      (node) =>
        node.ghost || this.spared.has(node.id) || selection.has(node.id) || matchesFilter(this.tree, node, filter, day),
    );
    for (const parent of new Set([...(before?.keys() ?? []), ...after.keys()])) {
      const old = before?.get(parent) ?? NONE;
      if (sameList(old, after.get(parent) ?? NONE)) after.set(parent, old);
      else change.parents.add(parent);
    }
    this.filtered = after;
  }
}
