/** Gives the keyboard back to the map, the outline or the kanban. */
export function focusStage(): void {
  const stage = document.querySelector(".stage");
  const target = stage?.querySelector<HTMLElement>(".title-input") ?? stage?.querySelector('[tabindex="0"]');
  target?.focus({ preventScroll: true });
}

/** Takes the keyboard to where the open panel is typed in, or to the button that leads there, or to the panel. */
export function focusPanel(): void {
  const panel = document.querySelector<HTMLElement>(".side-panel");
  (panel?.querySelector<HTMLElement>("[data-start]") ?? panel)?.focus();
}

/** The node that an element of the map or the outline belongs to. */
export function nodeAt(element: Element): string | undefined {
  return element.closest<HTMLElement>("[data-id]")?.dataset.id;
}
