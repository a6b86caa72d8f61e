const CONTROLS = "input:not([type=checkbox], [type=color]), select, textarea, dialog, [popover]";

/** Whether a key, a copy or a paste belongs to the control that has the focus. */
export function isTyping({ target }: Event): boolean {
  return target instanceof Element && target.closest(CONTROLS) !== null;
}
