import type { JSX } from "preact";
import { plural } from "../../lib/text";
import { type Game, games } from "../../state/games";
import { objectName } from "../../state/names";
import { select } from "../../state/selection";
import { describeRejected, GameName } from "./parts";
import "./games.css";

export function gamesBadge(): number | string | undefined {
  const rejected = games.value.reduce((sum, game) => sum + game.rejected, 0);
  return rejected > 0 ? `${rejected} rejected` : games.value.length || undefined;
}

export function Games(): JSX.Element {
  if (games.value.length === 0) {
    return (
      <p class="empty">
        No game is attached. One that calls <code>ll_client_attach</code> with{" "}
        <code>{location.origin}/</code> appears here.
      </p>
    );
  }
  return (
    <ul class="games">
      {games.value.map((game) => (
        <GameCard key={game.game} game={game} />
      ))}
    </ul>
  );
}

function progress({ state, pending }: Game): string {
  const waiting = `${plural(pending, "change")} waiting`;
  if (state === "stalled") return `Not answering; ${waiting}`;
  if (state === "syncing") return `Synchronising; ${waiting}`;
  return pending > 0 ? waiting : "Every edit answered";
}

function GameCard({ game }: { game: Game }): JSX.Element {
  const { entities, accepted, rejected, rejections, problem } = game;
  return (
    <li aria-label={game.name}>
      <header>
        <GameName game={game} />
        <span class={game.state === "stalled" ? "warning" : undefined}>{progress(game)}</span>
        <span class="muted">
          {entities.toLocaleString("en")} {entities === 1 ? "entity" : "entities"} ·{" "}
          {plural(accepted, "change")} accepted
        </span>
        {rejected > 0 && <span class="error">{rejected.toLocaleString("en")} rejected</span>}
      </header>
      {problem && <p class="warning">{problem}</p>}
      {rejections.map((rejection) => (
        <button
          key={`${rejection.guid} ${rejection.path}`}
          type="button"
          class="game-rejection"
          disabled={rejection.op === "delete"}
          onClick={() => select(rejection.guid)}
        >
          <span class="object-link clip" title={rejection.guid}>
            {objectName(rejection.guid)}
          </span>
          <span class="clip">{describeRejected(rejection)}</span>
          <span class="error">{rejection.reason}</span>
        </button>
      ))}
      {rejected > rejections.length && <p class="muted">and {rejected - rejections.length} more</p>}
    </li>
  );
}
