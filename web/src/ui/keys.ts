const CONTROLS = "input:not([type=checkbox], [type=color]), select, textarea, dialog, [popover]";

const passedOn = new WeakSet<Event>();

/** A control has no use for this key, so the page's shortcuts may have it. */
export function passOn(event: Event): void {
  passedOn.add(event);
}

/** Whether a key, a copy or a paste belongs to the control that has the focus. */
export function isTyping(event: Event): boolean {
  const { target } = event;
  return !passedOn.has(event) && target instanceof Element && target.closest(CONTROLS) !== null;
}
