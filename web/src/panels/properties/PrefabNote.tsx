// How the selection stands to a prefab: what it changes, and the way into it.
import type { SceneObject } from "@livelink/client";
import type { JSX } from "preact";
import { isMember, isSpawned, prefabFileOf } from "../../lib/guids";
import { segmentsOf } from "../../lib/json-path";
import { plural } from "../../lib/text";
import { memberOf } from "../../lib/values";
import type { Inspected } from "../../state/methods";
import { editPrefab, settleOverride } from "../../state/prefabs";
import { Icon } from "../../ui/Icon";

const REMOVALS_SHOWN_MAX = 20;

export function EditPrefab({ guid }: { guid: string }): JSX.Element {
  return (
    <button type="button" class="link" title={guid} onClick={() => editPrefab(guid)}>
      Edit prefab
    </button>
  );
}

/** On an instance, a member or a spawned copy. */
export function FollowsPrefab(props: {
  id: string;
  source: string | null;
  inspected?: Inspected;
}): JSX.Element | null {
  const { id, source, inspected } = props;
  // The game can also copy an object of the scene itself.
  if (source === null || prefabFileOf(source) === undefined) return null;
  const relation = isMember(id) ? "Part of" : isSpawned(id) ? "A copy of" : "An instance of";
  return (
    <div class="prefab-note">
      <Icon name="prefab" />
      <p>
        {relation} <b>{prefabFileOf(source)}</b>. <EditPrefab guid={source} />
      </p>
      {inspected && <Overrides {...inspected} />}
    </div>
  );
}

/** An instance's overrides, by member; null removes the member. */
function memberOverrides({ overrides = {} }: SceneObject): [string, object | null][] {
  return Object.entries(overrides as Record<string, object | null>).filter(([key]) => key !== "");
}

function Overrides({ object, overridden }: Inspected): JSX.Element | null {
  const { id } = object;
  const members = memberOverrides(object);
  const count = members.reduce(
    (sum, [, changes]) => sum + Object.keys(changes ?? [null]).length,
    overridden.length,
  );
  if (count === 0) return null;
  const removals = [
    ...overridden.flatMap((path) => {
      const [top, name = "", field] = segmentsOf(path);
      const gone =
        top === "components" && field === undefined && !memberOf(object.components, name);
      return gone ? [{ name, id, path }] : [];
    }),
    ...members
      .filter(([, changes]) => changes === null)
      .map(([name]) => ({ name, id: `${id}/${name}`, path: undefined })),
  ];
  return (
    <>
      <Settle text={plural(count, "override")} subject="all" id={id} />
      {removals.slice(0, REMOVALS_SHOWN_MAX).map(({ name, ...place }) => (
        <Settle
          key={`${place.id} ${name}`}
          text={`${name} is removed`}
          subject={`the removal of ${name}`}
          {...place}
        />
      ))}
    </>
  );
}

function Settle(props: {
  text: string;
  subject: string;
  id: string;
  path?: string | undefined;
}): JSX.Element {
  const { text, subject, id, path } = props;
  return (
    <div>
      <span class="clip">{text}</span>
      {(["Revert", "Apply"] as const).map((verb) => (
        <button
          key={verb}
          type="button"
          class="button"
          aria-label={`${verb} ${subject}`}
          onClick={() => settleOverride(verb === "Revert" ? "revert" : "apply", [id], path)}
        >
          {subject === "all" ? `${verb} all` : verb}
        </button>
      ))}
    </div>
  );
}

/** On an object in a prefab's file. */
export function InPrefab({ id }: { id: string }): JSX.Element | null {
  const file = prefabFileOf(id);
  if (file === undefined) return null;
  return (
    <div class="prefab-note inside">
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
    </div>
  );
}
