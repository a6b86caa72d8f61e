import type { Json } from "@livelink/client";
import type { JSX } from "preact";
import { spellValue } from "../../lib/json-path";
import { type Game, games } from "../../state/games";
import { authoredTwin } from "./authored-twin";
import { describeRejected, GameName } from "./parts";
import "./games.css";

const DECIMALS = 3;

/** For each game, what it rejected of the selected object, and its values beside the authored. */
export function GameValues({ id }: { id: string }): JSX.Element {
  return (
    <>
      {games.value.map((game) => (
        <OneGame key={game.game} game={game} id={id} />
      ))}
    </>
  );
}

function OneGame({ game, id }: { game: Game; id: string }): JSX.Element | null {
  const values = Object.entries((Object.hasOwn(game.values, id) && game.values[id]) || {});
  const rejections = game.rejections.filter(({ guid }) => guid === id);
  if (values.length === 0 && rejections.length === 0) return null;
  return (
    <section class="game-values" aria-label={`In ${game.name}`} data-state={game.state}>
      <table>
        <thead>
          <tr>
            <th>
              <GameName game={game} />
            </th>
            <th>Authored</th>
            <th>{game.state === "stalled" ? "Last reported" : "In the game"}</th>
          </tr>
        </thead>
        <tbody>
          {values.map(([path, value]) => (
            <ValueRow key={path} path={path} value={value} />
          ))}
        </tbody>
      </table>
      {rejections.map((rejection) => (
        <p key={rejection.path} class="error">
          Rejected: {describeRejected(rejection)}: {rejection.reason}
        </p>
      ))}
    </section>
  );
}

function spell(value: Json | undefined): string {
  if (value === undefined) return "";
  return typeof value === "string" ? value : spellValue(value, DECIMALS);
}

function ValueRow({ path, value }: { path: string; value: Json }): JSX.Element {
  const twin = authoredTwin(path);
  const [authored, reported] = [spell(twin.value), spell(value)];
  return (
    <tr>
      <th scope="row" title={twin.label}>
        {twin.label}
      </th>
      <td title={authored}>{authored}</td>
      <td title={reported} class={authored === reported ? undefined : "game-differs"}>
        {reported}
      </td>
    </tr>
  );
}
