import { type ReadonlySignal, signal } from "@preact/signals";

export function mediaSignal(query: string): ReadonlySignal<boolean> {
  const list = globalThis.matchMedia?.(query) as MediaQueryList | undefined;
  const matches = signal(list?.matches ?? false);
  list?.addEventListener("change", (event) => (matches.value = event.matches));
  return matches;
}

export const isPhone = mediaSignal("(max-width: 720px)");
