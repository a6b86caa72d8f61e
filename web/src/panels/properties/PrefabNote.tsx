// How the selection stands to a prefab, with the ways into it, around it and out again.
import type { Row, SceneObject } from "@livelink/client";
import type { JSX } from "preact";
import { isMember, isSpawned, prefabFileOf } from "../../lib/guids";
import { cameFrom, editPrefab, prefabChildren, source } from "../../state/prefabs";
import { select } from "../../state/selection";
import { Icon } from "../../ui/Icon";

export function EditPrefab({ guid }: { guid: string }): JSX.Element {
  return (
    <button type="button" class="link" title={guid} onClick={() => editPrefab(guid)}>
      Edit prefab
    </button>
  );
}

/** On an instance, a member or a spawned copy. */
export function FollowsPrefab({ id }: { id: string }): JSX.Element | null {
  const guid = source.value;
  if (guid === null) return null;
  const relation = isMember(id) ? "Part of" : isSpawned(id) ? "A copy of" : "An instance of";
  return (
    <div class="prefab-note">
      <Icon name="prefab" />
      <p>
        {relation} <b>{prefabFileOf(guid)}</b>. <EditPrefab guid={guid} />
      </p>
    </div>
  );
}

/** On an object in a prefab file, which the hierarchy does not list. */
export function InPrefab({ object }: { object: SceneObject }): JSX.Element | null {
  const file = prefabFileOf(object.id);
  if (file === undefined) return null;
  const { parent } = object;
  const back = cameFrom.value;
  return (
    <nav class="prefab-note inside" aria-label="Prefab">
      <Icon name="prefab" />
      {file.endsWith(".json") ? (
        <p>
          Editing <b>{file}</b>. Changes reach every copy, apart from what a copy has changed
          itself.
        </p>
      ) : (
        <p>
          <b>{file}</b> is imported, so it can only be viewed. Edit an instance of it.
        </p>
      )}
      <div>
        {back !== null && <Jump id={back} name="‹ Back" />}
        {parent && <Jump id={parent} name="↑ Parent" />}
        {prefabChildren.value.map(({ id, name }) => (
          <Jump key={id} id={id} name={name} />
        ))}
      </div>
    </nav>
  );
}

function Jump({ id, name }: Pick<Row, "id" | "name">): JSX.Element {
  return (
    <button type="button" class="button" title={id} onClick={() => select(id)}>
      <span class="clip">{name}</span>
    </button>
  );
}
