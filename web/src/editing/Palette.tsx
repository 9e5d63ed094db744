import { CornerDownLeft, type LucideIcon } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { findMatches, fold } from "../board/search";
import { frameActions } from "../screen/actions";
import { Dialog } from "../ui";
import { chordLabel } from "./chords";
import { COMMANDS, isEnabled, runCommand } from "./commands";
import type { Editor } from "./editor";
import { t } from "./strings";

interface Entry {
  label: string;
  icon?: LucideIcon;
  hint?: string;
  run: () => unknown;
}

const MOST_NODES = 12;

function entriesFor(editor: Editor, query: string): Entry[] {
  const { session } = editor;
  const words = fold(query).split(/\s+/).filter(Boolean);
  const commands = COMMANDS.filter((each) => !each.keyOnly && isEnabled(each, editor)).map((each) => ({
    label: each.label(),
    icon: each.icon,
    hint: each.keys?.[0] && chordLabel(each.keys[0]),
    run: () => runCommand(each, editor),
  }));
  const labels = new Set(commands.map(({ label }) => label));
  const leads = ({ label }: Entry) => Number(fold(label).startsWith(words.join(" ")));
  const actions = [...commands, ...frameActions(session).filter(({ label }) => !labels.has(label))]
    .filter(({ label }) => words.every((word) => fold(label).includes(word)))
    .sort((a, b) => leads(b) - leads(a));
  const nodes = findMatches(session.tree, query).slice(0, MOST_NODES);
  return [
    ...actions,
    ...nodes.map((id) => ({
      label: session.tree.get(id)?.title ?? "",
      icon: CornerDownLeft,
      hint: t.groupNodes,
      run: () => session.reveal(id),
    })),
  ];
}

export function Palette({ editor, onClose }: { editor: Editor; onClose: () => void }) {
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const entries = useMemo(() => entriesFor(editor, query), [query]);
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => list.current?.children[active]?.scrollIntoView({ block: "nearest" }), [active, query]);

  function choose(entry: Entry | undefined) {
    if (!entry) return;
    // The page stays inert until the dialog has closed, and the next key may already be on its way.
    list.current?.closest("dialog")?.close();
    onClose();
    editor.focus();
    entry.run();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: entries.length - 1 }[event.key];
    if (step !== undefined) setActive((active + step) % entries.length || 0);
    else if (event.key === "Enter") choose(entries[active]);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title={t.palette} onClose={onClose}>
      <input
        autofocus
        class="input"
        role="combobox"
        aria-label={t.paletteInput}
        aria-expanded={entries.length > 0}
        aria-controls="palette-list"
        aria-activedescendant={entries[active] && `palette-${active}`}
        autocomplete="off"
        placeholder={t.paletteInput}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <ul ref={list} id="palette-list" class="palette" role="listbox" aria-label={t.palette} hidden={!entries.length}>
        {entries.map((entry, index) => (
          <li
            id={`palette-${index}`}
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => choose(entry)}
          >
            {entry.icon && <entry.icon size={16} />}
            <span class="grow truncate">{entry.label}</span>
            {entry.hint && <span class="menu-hint">{entry.hint}</span>}
          </li>
        ))}
      </ul>
      {!entries.length && <p class="palette muted">{t.paletteEmpty}</p>}
    </Dialog>
  );
}
