import type { JSX } from "preact";
import { spellPath } from "../../lib/json-path";
import { type Game, games, type Rejection } from "../../state/games";

/** With its number too, if another game has the same name. */
export function GameName({ game }: { game: Game }): JSX.Element {
  const shared = games.value.some((other) => other !== game && other.name === game.name);
  return (
    <b class="game-name clip" data-state={game.state} title={game.state}>
      {game.name} {shared && <span class="muted">#{game.game}</span>}
    </b>
  );
}

export function describeRejected({ op, path = "" }: Rejection): string {
  if (op === "create") return "Creating it";
  if (op === "delete") return "Deleting it";
  return op === "unset" ? `Removing ${spellPath(path)}` : spellPath(path);
}
