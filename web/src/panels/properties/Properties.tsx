import type { Components, JsonObject } from "@livelink/client";
import type { JSX } from "preact";
import { isSpawned } from "../../lib/guids";
import { spellPath } from "../../lib/json-path";
import { plural } from "../../lib/text";
import {
  destroyed,
  differences,
  explanation,
  inspected,
  liveEntities,
} from "../../state/inspection";
import type { Inspected } from "../../state/methods";
import { attempt } from "../../state/notices";
import { problems, types } from "../../state/scene";
import { ownerOf, selected, selection } from "../../state/selection";
import { Icon } from "../../ui/Icon";
import { Editable } from "../access/Access";
import { GameValues } from "../games/GameValues";
import { keepLive, resetLive } from "./actions";
import { Conversion } from "./Conversion";
import { AddComponent, EditableComponent, RuntimeComponent } from "./components";
import { ObjectHeader } from "./ObjectHeader";
import { FollowsPrefab, InPrefab } from "./PrefabNote";
import "./fields.css";
import "./properties.css";

export function Properties(): JSX.Element {
  const id = selected.value;
  const shown = types.value.size > 0 ? inspected.value : [];
  const spawned = id !== null && selection.value.every(isSpawned);
  return (
    <section class="properties" aria-label="Properties">
      {id === null && <p class="empty">Select an object in the viewport or the hierarchy.</p>}
      {spawned && <SpawnedEntity key={id} id={id} />}
      {!spawned && shown.length > 0 && (
        <Objects key={shown.map(({ object }) => object.id).join()} shown={shown} />
      )}
    </section>
  );
}

/** Several objects show the components that all of them have. */
function Objects({ shown }: { shown: readonly Inspected[] }): JSX.Element {
  const objects = shown.map(({ object }) => object);
  const ids = objects.map(({ id }) => id);
  const held = objects.map((object): Components => ({ Transform: {}, ...object.components }));
  const keys = [...new Set(held.flatMap(Object.keys))];
  const common = keys.filter((key) => held.every((each) => Object.hasOwn(each, key)));
  const only = shown.length === 1 ? shown[0] : undefined;
  return (
    <>
      <ObjectHeader objects={objects} />
      {only && <Notes inspected={only} />}
      {only && <Columns id={only.object.id} />}
      {common.map((key) => (
        <EditableComponent
          key={key}
          ids={ids}
          name={key}
          values={held.map((each) => each[key] as JsonObject)}
        />
      ))}
      {common.length < keys.length && (
        <p class="object-note muted">
          Only some of them have {keys.filter((key) => !common.includes(key)).join(", ")}.
        </p>
      )}
      <Editable>
        <AddComponent holders={ids.map((id, at) => ({ id, keys: Object.keys(held[at] ?? {}) }))} />
      </Editable>
      {only && <GameValues id={only.object.id} />}
      {only && <Conversion id={only.object.id} keys={keys} />}
    </>
  );
}

function Notes({ inspected }: { inspected: Inspected }): JSX.Element {
  const { id } = inspected.object;
  return (
    <>
      <InPrefab id={id} />
      <FollowsPrefab id={id} source={inspected.source} inspected={inspected} />
      {destroyed.value.includes(id) && (
        <p class="object-note warning">
          The game has destroyed it.{" "}
          <button
            type="button"
            class="link"
            onClick={() => attempt("bring it back", resetLive(id))}
          >
            Bring it back
          </button>
        </p>
      )}
      {problems.value
        .filter((problem) => problem.id === id)
        .map(({ severity, message, path }) => (
          <p key={`${path} ${message}`} class={`object-note ${severity}`}>
            {path && <b>{spellPath(path)}: </b>}
            {message}
          </p>
        ))}
    </>
  );
}

function Columns({ id }: { id: string }): JSX.Element {
  const changed = [...new Set(differences.value.map(({ guid }) => guid))].filter(
    (guid) => ownerOf(guid) === id,
  );
  const all = (verb: string, act: (guid: string) => Promise<void>) => (): void =>
    attempt(`${verb} them`, Promise.all(changed.map((guid) => act(guid))));
  return (
    <div class="field columns">
      <span class="field-editor">Authored</span>
      <span class="field-live">
        Live
        {changed.length > 0 && (
          <>
            <button
              type="button"
              aria-label="Keep all live values"
              title="Make the live values the authored ones"
              onClick={all("keep", keepLive)}
            >
              Keep
            </button>
            <button
              type="button"
              aria-label="Reset all live values"
              title="Give the live world the authored values again"
              onClick={all("reset", resetLive)}
            >
              Reset
            </button>
          </>
        )}
      </span>
    </div>
  );
}

function SpawnedEntity({ id }: { id: string }): JSX.Element {
  const entity = liveEntities.value.get(id);
  if (!entity) return <p class="empty">{id} is not in the live world.</p>;
  const others = selection.value.length - 1;
  const isBookkeeping = (name: string): number =>
    Number(name === "LinkedEntityGroup" || types.value.get(name)?.derived !== false);
  const components = Object.entries(entity.components).sort(
    ([a], [b]) => isBookkeeping(a) - isBookkeeping(b),
  );
  return (
    <>
      <header class="object-header spawned">
        <Icon name="bolt" />
        <b class="clip">{entity.name}</b>
        <code class="muted clip">{id}</code>
      </header>
      <p class="object-note muted">
        Made at run time. Edits last until Stop, and are not saved.
        {others > 0 && ` They go to this one alone, not to the ${plural(others, "other")}.`}
      </p>
      <FollowsPrefab
        id={id}
        source={explanation.value?.id === id ? explanation.value.source : null}
      />
      {components.map(([name, values]) =>
        types.value.get(name)?.derived === false ? (
          <EditableComponent key={name} ids={[id]} name={name} values={[values]} />
        ) : (
          <RuntimeComponent key={name} guid={id} name={name} values={values} />
        ),
      )}
      <Editable>
        <AddComponent holders={[{ id, keys: Object.keys(entity.components) }]} />
      </Editable>
    </>
  );
}
