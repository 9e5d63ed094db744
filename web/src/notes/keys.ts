/** Enter, unless it only ends an input method's composition. Safari marks that one with the code 229 alone. */
export function isEnter(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.isComposing && event.keyCode !== 229;
}
