// Sends the keys pressed over the viewport to the running game.
import { readOnly } from "../../state/access";
import { client } from "../../state/connection";
import { reportRead } from "../../state/notices";
import { playState } from "../../state/play";
import { isTyping } from "../../ui/keys";

export function forwardGameKeys(viewport: HTMLElement): void {
  const held = new Set<string>();
  const send = (key: string, down: boolean): void => {
    client.call("play.input", { key, down }).catch(reportRead);
  };
  const release = (key: string): void => {
    if (held.delete(key)) send(key, false);
  };
  // Space would otherwise click whichever button was used last.
  const claim = (event: KeyboardEvent): void => {
    if (event.code === "Space") event.preventDefault();
  };

  addEventListener("keydown", (event) => {
    const over = viewport.matches(":hover") || viewport.querySelector("canvas:focus") !== null;
    if (!over || readOnly.value || playState.value === "stopped" || isTyping(event)) return;
    if (event.ctrlKey || event.metaKey || event.code === "") return;
    claim(event);
    if (held.has(event.code)) return;
    held.add(event.code);
    send(event.code, true);
  });
  addEventListener("keyup", (event) => {
    if (held.has(event.code)) claim(event);
    release(event.code);
  });
  addEventListener("blur", () => held.forEach(release));
  // The server forgets the keys at these moments.
  client.onConnection(() => held.clear());
  playState.subscribe((state) => state === "stopped" && held.clear());
}
