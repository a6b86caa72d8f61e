// Sends the keys pressed over the viewport to the running game. While the game is played through one
// of its cameras, they are the game's alone, and the editor's shortcuts do not hear them.
import { readOnly } from "../../state/access";
import { client } from "../../state/connection";
import { reportRead } from "../../state/notices";
import { playState } from "../../state/play";
import { driving } from "../../state/tools";
import { isTyping } from "../../ui/keys";

/** The ways out, and the browser's own. */
const NEVER_TAKEN = /^(Escape|Tab|F\d+)$/;

export function forwardGameKeys(viewport: HTMLElement, canvas: HTMLElement): void {
  const held = new Set<string>();
  const send = (key: string, down: boolean): void => {
    client.call("play.input", { key, down }).catch(reportRead);
  };
  const release = (key: string): void => {
    if (held.delete(key)) send(key, false);
  };
  const claim = (event: KeyboardEvent): void => {
    const taken = driving.peek() && !NEVER_TAKEN.test(event.code);
    if (taken) event.stopPropagation();
    // Space would otherwise click whichever button was used last.
    if (taken || event.code === "Space") event.preventDefault();
  };

  const press = (event: KeyboardEvent): void => {
    const over = viewport.matches(":hover") || document.activeElement === canvas;
    if (!over || readOnly.value || playState.value === "stopped" || isTyping(event)) return;
    if (event.ctrlKey || event.metaKey || event.code === "") return;
    claim(event);
    if (held.has(event.code)) return;
    held.add(event.code);
    send(event.code, true);
  };
  const letGo = (event: KeyboardEvent): void => {
    if (held.has(event.code)) claim(event);
    release(event.code);
  };
  addEventListener("keydown", press, { capture: true });
  addEventListener("keyup", letGo, { capture: true });
  addEventListener("blur", () => held.forEach(release));
  driving.subscribe((now) => {
    if (now && !document.activeElement?.matches("input, textarea, dialog *")) canvas.focus();
  });
  // The server forgets the keys at these moments.
  client.onConnection(() => held.clear());
  playState.subscribe((state) => state === "stopped" && held.clear());
}
