import { useLayoutEffect } from "preact/hooks";

/** Names the tab, and its entry in the browser's history. */
export function useTitle(title: string): void {
  useLayoutEffect(() => {
    document.title = `${title} · ChatTodo`;
  }, [title]);
}
