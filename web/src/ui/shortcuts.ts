// The keys that work anywhere on the page. Panels add their own; `?` lists them all.
import { isTyping } from "./keys";

export interface Shortcut {
  /** As people write them: `["Ctrl+Shift+Z", "Ctrl+Y"]`. Ctrl stands for ⌘ too. */
  keys: string[];
  does: string;
  /** Left out for a key or gesture that is only listed, and handled by its panel. */
  run?(): unknown;
  /** Also works while a field has the focus. */
  whileTyping?: boolean;
}

export const shortcutGroups = new Map<string, Shortcut[]>();

export function addShortcuts(group: string, shortcuts: Shortcut[]): void {
  shortcutGroups.set(group, [...(shortcutGroups.get(group) ?? []), ...shortcuts]);
}

function find(chord: string): Shortcut | undefined {
  return [...shortcutGroups.values()]
    .flat()
    .find(({ keys, run }) => run && keys.some((key) => key.toLowerCase() === chord));
}

export function handleShortcut(event: KeyboardEvent): void {
  if (event.altKey || event.defaultPrevented) return;
  // On keyboards for other scripts, go by the key's place.
  const key = (
    /^[!-~]+$/.test(event.key) ? event.key : event.code.replace("Key", "")
  ).toLowerCase();
  const control = event.ctrlKey || event.metaKey ? "ctrl+" : "";
  const shortcut = (event.shiftKey && find(`${control}shift+${key}`)) || find(control + key);
  if (!shortcut || (isTyping(event) && !shortcut.whileTyping)) return;
  event.preventDefault();
  if (!event.repeat) shortcut.run?.();
}
