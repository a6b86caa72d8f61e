import type { JSX } from "preact";
import { plural } from "../../lib/text";
import { spellBytes, spellCount, spellEntities } from "../../lib/units";
import { type Archetype, query, queryFor, readArchetypes } from "../../state/query";
import { worldView } from "../../state/views";
import { Gauge, Sheet, Unread, type ViewProps } from "../common/parts";
import { useRead } from "../common/use-read";

const SHOWN_MAX = 200;

export function Archetypes({ views }: ViewProps): JSX.Element {
  const reading = useRead(readArchetypes, { everyMs: 1000 });
  const all = reading.value ?? [];
  const sum = (key: "entities" | "chunks" | "bytes"): number =>
    all.reduce((total, archetype) => total + archetype[key], 0);
  // What every archetype has tells them apart least, so it is named once.
  const common = (all.length > 1 ? (all[0]?.components ?? []) : []).filter((type) =>
    all.every(({ components }) => components.includes(type)),
  );
  const totals = [
    spellEntities(sum("entities")),
    plural(all.length, "archetype"),
    plural(sum("chunks"), "chunk"),
    spellBytes(sum("bytes")),
  ];
  const list = (archetype: Archetype): void => {
    query.value = queryFor(archetype, all);
    worldView.value = "Query";
  };

  const bar = (
    <>
      {views}
      {reading.value && <span class="to-end muted">{totals.join(" · ")}</span>}
    </>
  );
  return (
    <Sheet bar={bar}>
      {!reading.value && <Unread reading={reading} />}
      {reading.value?.length === 0 && <p class="empty">The world has no entities.</p>}
      {all.length > 0 && (
        <table class="listing" aria-label="Archetypes in the world">
          <thead>
            <tr>
              <th class="archetype-types">
                Components{common.length > 0 && `, besides ${common.join(", ")}`}
              </th>
              <th class="amount">Entities</th>
              <th class="amount">Chunks</th>
              <th class="amount">Full</th>
              <th class="amount">Memory</th>
            </tr>
          </thead>
          <tbody>
            {all.slice(0, SHOWN_MAX).map((archetype) => (
              <Line key={archetype.components.join()} {...{ archetype, common, list }} />
            ))}
          </tbody>
        </table>
      )}
      {all.length > SHOWN_MAX && <p class="sheet-note">and {all.length - SHOWN_MAX} smaller</p>}
    </Sheet>
  );
}

interface LineProps {
  archetype: Archetype;
  common: string[];
  list(archetype: Archetype): void;
}

function Line({ archetype, common, list }: LineProps): JSX.Element {
  const { components, entities, chunks, chunkRows, capacity, bytes } = archetype;
  const share = entities / (chunks * chunkRows);
  return (
    <tr>
      <td>
        <button
          type="button"
          class="type-list"
          title="List its entities"
          aria-label={components.join(", ") || "No components"}
          onClick={() => list(archetype)}
        >
          {components
            .filter((type) => !common.includes(type))
            .map((type) => (
              <span key={type} class="type-chip">
                {type}
              </span>
            ))}
          {components.length === common.length && <span class="muted">no others</span>}
        </button>
      </td>
      <td class="amount">{spellCount(entities)}</td>
      <td class="amount">{spellCount(chunks)}</td>
      <td
        class="amount"
        title={`A chunk holds ${chunkRows}, all with the same shared values. Rows allocated: ${capacity}.`}
      >
        <Gauge share={share}>{share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`}</Gauge>
      </td>
      <td class="amount muted">{spellBytes(bytes)}</td>
    </tr>
  );
}
