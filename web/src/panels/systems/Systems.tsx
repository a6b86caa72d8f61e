import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { spellCount } from "../../lib/units";
import { attempt } from "../../state/notices";
import { readSystems, type System, switchSystem } from "../../state/systems";
import { Gauge, Unread } from "../common/parts";
import { useRead } from "../common/use-read";
import { SystemDetails } from "./SystemDetails";
import "./systems.css";

const spellMs = (milliseconds: number): string => `${milliseconds.toFixed(3)} ms`;

export function Systems(): JSX.Element {
  const reading = useRead(readSystems, { everyMs: 500 });
  const [name, setName] = useState<string | null>(null);
  if (!reading.value) return <Unread reading={reading} />;
  const { systems, problem } = reading.value;
  const chosen = systems.find((system) => system.name === name);
  const total = systems.reduce((sum, { time, enabled }) => sum + (enabled ? time.mean : 0), 0);

  return (
    <div class="systems">
      <div class="sheet-body">
        {problem && <p class="sheet-note error">{problem}</p>}
        <table class="listing" aria-label="Systems in running order">
          <thead>
            <tr>
              <th colSpan={2}>In running order</th>
              <th class="amount">Entities</th>
              <th class="amount" title="The mean of the last 60 ticks">
                A tick: {spellMs(total)}
              </th>
            </tr>
          </thead>
          <tbody>
            {systems.map((system) => (
              <Line
                key={system.name}
                {...{ system, total }}
                chosen={system === chosen}
                choose={() => setName(system === chosen ? null : system.name)}
              />
            ))}
          </tbody>
        </table>
      </div>
      {chosen && (
        <SystemDetails key={name} system={chosen} all={systems} refresh={reading.refresh} />
      )}
    </div>
  );
}

interface LineProps {
  system: System;
  /** The milliseconds of all systems together. */
  total: number;
  chosen: boolean;
  choose(): void;
}

function Line({ system, total, chosen, choose }: LineProps): JSX.Element {
  const { name, description, enabled, required, entities, time, settings, actions } = system;
  const extras = [settings && "settings", actions.length > 0 && "actions"].filter(Boolean);
  return (
    <tr data-chosen={chosen} class={enabled ? undefined : "muted"}>
      <td class="amount">
        <input
          type="checkbox"
          aria-label={`Run ${name}`}
          title={required ? "It cannot be switched off" : undefined}
          checked={enabled}
          disabled={required}
          onChange={({ currentTarget }) =>
            attempt(`switch ${name}`, switchSystem(system, currentTarget.checked))
          }
        />
      </td>
      <td class="system-name">
        <button
          type="button"
          class="clip"
          title={description}
          aria-label={name}
          aria-expanded={chosen}
          onClick={choose}
        >
          {name} <span class="tag muted">{extras.join(", ")}</span>
        </button>
      </td>
      <td class="amount">{entities !== undefined && spellCount(entities)}</td>
      <td class="amount" title={`Last ${spellMs(time.last)}, longest ${spellMs(time.max)}`}>
        {enabled ? <Gauge share={total && time.mean / total}>{spellMs(time.mean)}</Gauge> : "off"}
      </td>
    </tr>
  );
}
