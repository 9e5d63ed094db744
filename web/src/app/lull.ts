import { signal } from "@preact/signals";

const PAUSE = 1500;

/**
 * Whether the keyboard is at rest. A dialog that nobody asked for waits for this: under moving fingers it would swallow
 * the next title, and a Tab and a space would answer its question.
 */
export const lull = signal(true);

let timer: ReturnType<typeof setTimeout> | undefined;

function onTyping(): void {
  if (document.querySelector("dialog[open]")) return;
  lull.value = false;
  clearTimeout(timer);
  timer = setTimeout(() => (lull.value = true), PAUSE);
}

for (const type of ["keydown", "input"]) addEventListener(type, onTyping, { capture: true });
