/** Whether a key belongs to the control that has the focus. */
export function isTyping({ target }: KeyboardEvent): boolean {
  const controls =
    "input:not([type=checkbox], [type=color]), select, textarea, dialog, [role=menu]";
  return target instanceof Element && target.closest(controls) !== null;
}
