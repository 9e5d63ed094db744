import { CloudOff, FileUp, Network, Plus, Search } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api, loginExpired } from "../api/client";
import { Page } from "../app/Page";
import { boardLink, navigate, url } from "../app/router";
import { fold } from "../board/search";
import type { BoardInfo } from "../board/types";
import { DropZone } from "../files/DropZone";
import { importFile, pickFiles } from "../files/import";
import { t as files } from "../files/strings";
import { common } from "../i18n/common";
import { errorText } from "../i18n/errors";
import { Button, EmptyState, Spinner, toastError, useLoad } from "../ui";
import { BoardCard } from "./BoardCard";
import "./boards.css";
import { createBoard } from "./manage";
import { Matches } from "./Matches";
import { t } from "./strings";

const TYPING_PAUSE = 150;

/** The query lives in the address, so that Back returns to the results. */
function SearchField({ query }: { query: string }) {
  const [text, setText] = useState(query);
  useEffect(() => setText((typed) => (typed.trim() === query ? typed : query)), [query]);
  useEffect(() => {
    const q = text.trim();
    if (q === query) return;
    const timer = setTimeout(
      () => navigate(q ? `/?${new URLSearchParams({ q })}` : "/", { replace: true }),
      TYPING_PAUSE,
    );
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <div class="boards-search">
      <Search size={16} />
      <input
        class="input"
        type="search"
        maxLength={200}
        aria-label={t.search}
        placeholder={t.search}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </div>
  );
}

export function BoardList() {
  const { data, error, reload } = useLoad(() => api.get<{ boards: BoardInfo[] }>("/api/boards"), [loginExpired.value]);
  useEffect(() => {
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, []);

  async function importAll(chosen: File[]) {
    for (const file of chosen) {
      await importFile(file, {}, ({ board }) => (chosen.length === 1 ? navigate(boardLink(board.id)) : reload()));
    }
  }

  const query = url.value.searchParams.get("q") ?? "";
  const shown = data?.boards.filter((board) => fold(board.title).includes(fold(query))) ?? [];
  const buttons = (
    <div class="row">
      <Button icon={FileUp} onClick={() => pickFiles().then(importAll)}>
        {files.import}
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => createBoard().catch(toastError)}>
        {t.newBoard}
      </Button>
    </div>
  );

  return (
    <Page title={t.boards}>
      <div class="boards">
        <div class="boards-heading">
          <h1 class="grow">{t.boards}</h1>
          {!!data?.boards.length && (
            <>
              <SearchField query={query} />
              {buttons}
            </>
          )}
        </div>
        {!data && !error && <Spinner />}
        {!data && !!error && (
          <EmptyState icon={CloudOff} title={errorText(error)}>
            <Button onClick={reload}>{common.retry}</Button>
          </EmptyState>
        )}
        {data?.boards.length === 0 && (
          <div class="boards-empty">
            <EmptyState icon={Network} title={t.emptyTitle}>
              <p>{t.emptyText}</p>
              {buttons}
              <p class="field-note">{t.emptyFiles}</p>
            </EmptyState>
          </div>
        )}
        {shown.length > 0 && (
          <ul class="board-grid">
            {shown.map((board) => (
              <BoardCard key={board.id} board={board} onChanged={reload} />
            ))}
          </ul>
        )}
        {query && data && <Matches query={query} alone={!shown.length} />}
      </div>
      <DropZone hint={() => t.dropHint} onDrop={importAll} />
    </Page>
  );
}
