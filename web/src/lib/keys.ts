/** Enter, unless it only ends an input method's composition. Safari marks that one with the code 229 alone. */
export function isEnter(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.isComposing && event.keyCode !== 229;
}

/** Props that hear an input method finish. Preact listens for the wrong event when given `onCompositionEnd`. */
export function whenComposed(take: (text: string) => void): object {
  return { oncompositionend: ({ target }: Event) => take((target as HTMLInputElement).value) };
}
