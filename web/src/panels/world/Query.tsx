import type { Entity, JsonObject } from "@livelink/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { spellValue } from "../../lib/json-path";
import { spellEntities } from "../../lib/units";
import { copyCall } from "../../state/clipboard";
import { client } from "../../state/connection";
import { attempt } from "../../state/notices";
import { type Clause, matches, query, readArchetypes } from "../../state/query";
import { types } from "../../state/scene";
import { SELECTED_MAX, selectMany } from "../../state/selection";
import { Icon } from "../../ui/Icon";
import { Menu, type MenuItem, searchable } from "../../ui/Menu";
import { ObjectLink, Sheet, Unread, type ViewProps } from "../common/parts";
import { useRead } from "../common/use-read";

const ROWS_AT_A_TIME = 50;
const ROWS_MAX = 500;
const CLAUSES = { all: "With", any: "Any of", none: "Without" } as const;
const FLAGS = { includeDisabled: "disabled entities", includePrefab: "prefab templates" } as const;

/** The query, without what it leaves at its default. */
function filterOf(columns: string[]): JsonObject {
  const given = Object.entries(query.peek()).filter(([, value]) =>
    Array.isArray(value) ? value.length > 0 : value,
  );
  return { ...Object.fromEntries(given), components: columns };
}

/** A page may be short, or empty, before the last. */
async function findEntities(columns: string[], count: number): Promise<Entity[]> {
  const filter = filterOf(columns);
  const entities: Entity[] = [];
  let cursor: string | undefined;
  do {
    const limit = count - entities.length;
    const page = await client.call("world.query", { ...filter, limit, cursor });
    entities.push(...page.entities);
    cursor = page.cursor === null ? undefined : String(page.cursor);
  } while (cursor !== undefined && entities.length < count);
  return entities;
}

async function run(columns: string[], rows: number): Promise<{ rows: Entity[]; total: number }> {
  const matching = (await readArchetypes()).filter((one) => matches(query.peek(), one));
  const total = matching.reduce((sum, { entities }) => sum + entities, 0);
  return { total, rows: total > 0 ? await findEntities(columns, Math.min(rows, total)) : [] };
}

function actions(columns: string[]): MenuItem[] {
  const selectAll = async (): Promise<void> =>
    selectMany((await findEntities([], SELECTED_MAX)).map(({ guid }) => guid));
  return [
    ...(["includeDisabled", "includePrefab"] as const).map((flag) => ({
      label: `Include ${FLAGS[flag]}`,
      detail: query.value[flag] ? "✓" : undefined,
      choose: () => {
        query.value = { ...query.value, [flag]: !query.value[flag] };
      },
    })),
    { label: "Select these", divided: true, choose: () => attempt("select them", selectAll()) },
    { label: "Copy as API call", choose: () => copyCall("world.query", filterOf(columns)) },
  ];
}

export function Query({ views }: ViewProps): JSX.Element {
  const [count, setCount] = useState(ROWS_AT_A_TIME);
  const columns = [...query.value.all, ...query.value.any];
  const reading = useRead(() => run(columns, count), {
    key: JSON.stringify([query.value, count]),
    everyMs: 500,
  });
  const { rows = [], total = 0 } = reading.value ?? {};

  const bar = (
    <>
      {views}
      <Terms clause="all" />
      <Terms clause="any" />
      <Terms clause="none" />
      <span class="to-end query-terms">
        <span class="muted" role="status" aria-label="Matches">
          {reading.value && spellEntities(total)}
        </span>
        <Menu icon="more" label="More for the query" items={actions(columns)} />
      </span>
    </>
  );
  return (
    <Sheet bar={bar}>
      {!reading.value && <Unread reading={reading} />}
      {reading.value && total === 0 && <p class="empty">No entity matches.</p>}
      {rows.length > 0 && <Results rows={rows} columns={columns} />}
      {total > rows.length && count < ROWS_MAX && (
        <p class="sheet-note">
          <button type="button" class="button" onClick={() => setCount(count + ROWS_AT_A_TIME)}>
            Show more
          </button>
        </p>
      )}
    </Sheet>
  );
}

function Terms({ clause }: { clause: Clause }): JSX.Element {
  const { all, any, none, [clause]: terms } = query.value;
  const set = (next: string[]): void => {
    query.value = { ...query.value, [clause]: next };
  };
  const unused = [...types.value.values()]
    .filter(({ name, runtime }) => runtime && ![...all, ...any, ...none].includes(name))
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ name, description }) => ({
      label: name,
      hint: description,
      choose: () => set([...terms, name]),
    }));
  return (
    <span class="query-terms">
      <Menu icon="plus" items={searchable(unused)}>
        {CLAUSES[clause]}
      </Menu>
      {terms.map((type) => (
        <button
          key={type}
          type="button"
          class="type-chip"
          data-clause={clause}
          aria-label={`Remove ${type} from the query`}
          onClick={() => set(terms.filter((other) => other !== type))}
        >
          {type} <Icon name="close" />
        </button>
      ))}
    </span>
  );
}

function spellComponent(fields: JsonObject | undefined): string {
  if (!fields) return "";
  const values = Object.values(fields);
  if (values.length === 0) return "✓";
  return values.length === 1
    ? spellValue(values[0], 2)
    : spellValue(fields, 2).replace(/^{|}$/g, "");
}

function Results({ rows, columns }: { rows: Entity[]; columns: string[] }): JSX.Element {
  return (
    <table class="listing query-results" aria-label="Matching entities">
      <thead>
        <tr>
          <th>Entity</th>
          <th>GUID</th>
          {columns.map((type) => (
            <th key={type}>{type}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ guid, name, components }) => (
          <tr key={guid}>
            <td>
              <ObjectLink id={guid} name={name} />
            </td>
            <td class="clip muted">{guid}</td>
            {columns.map((type) => (
              <td key={type} class="clip" title={spellComponent(components[type])}>
                {spellComponent(components[type])}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
