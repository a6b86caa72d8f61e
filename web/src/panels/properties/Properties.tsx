import type { Components, SceneObject } from "@livelink/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isSpawned } from "../../lib/guids";
import { attempt } from "../../state/notices";
import { setActive } from "../../state/objects";
import { problems, types } from "../../state/scene";
import { authored, live, selected } from "../../state/selection";
import { Icon } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { TextField } from "../../ui/TextField";
import { GameValues } from "../games/GameValues";
import { AuthoredComponent, RuntimeComponent } from "./components";
import { counterparts } from "./counterparts";
import { Refusal, setValue } from "./FieldRow";
import { FollowsPrefab, InPrefab } from "./PrefabNote";
import "./properties.css";

export function Properties(): JSX.Element {
  const id = selected.value;
  const object = types.value.size > 0 ? authored.value : null;
  return (
    <section class="properties" aria-label="Properties">
      {id === null && <p class="empty">Select an object in the viewport or the hierarchy.</p>}
      {id !== null && isSpawned(id) && <SpawnedEntity key={id} id={id} />}
      {object && <AuthoredObject key={object.id} object={object} />}
    </section>
  );
}

function AuthoredObject({ object }: { object: SceneObject }): JSX.Element {
  const { id, name = id, active = true } = object;
  const [refusal, setRefusal] = useState<string | null>(null);
  const components: Components = { Transform: {}, ...object.components };
  const shown = new Set(Object.keys(components).flatMap(counterparts));
  return (
    <>
      <header class="object-header">
        <input
          type="checkbox"
          aria-label="Active"
          title="Active"
          checked={active}
          onChange={() => setActive(id, !active)}
        />
        <TextField
          label="Name"
          value={name}
          commit={(text) => setValue(id, ["name"], text)}
          report={setRefusal}
        />
        <code class="muted clip" title="The object's id">
          {id}
        </code>
        <Refusal reason={refusal} />
      </header>
      <InPrefab object={object} />
      <FollowsPrefab id={id} />
      {problems.value
        .filter((problem) => problem.id === id)
        .map(({ severity, message, path }) => (
          <p key={`${path} ${message}`} class={`object-note ${severity}`}>
            {message}
          </p>
        ))}
      <div class="field columns">
        <span class="field-editor">Authored</span>
        <span class="field-live">Live</span>
      </div>
      {Object.entries(components).map(([key, values]) => (
        <AuthoredComponent key={key} id={id} name={key} values={values} />
      ))}
      <GameValues id={id} />
      <AddComponent id={id} present={components} />
      <RuntimeComponents id={id} except={shown} />
    </>
  );
}

function SpawnedEntity({ id }: { id: string }): JSX.Element {
  const entity = live.value;
  if (!entity) return <p class="empty">{id} is not in the live world.</p>;
  return (
    <>
      <header class="object-header">
        <Icon name="play" />
        <b class="clip">{entity.name}</b>
        <code class="muted clip">{id}</code>
      </header>
      <p class="object-note muted">Made at run time. Edits last until Stop, and are not saved.</p>
      <FollowsPrefab id={id} />
      <RuntimeComponents id={id} except={new Set()} />
      <AddComponent id={id} present={entity.components} />
    </>
  );
}

function RuntimeComponents({ id, except }: { id: string; except: Set<string> }): JSX.Element {
  const entries = Object.entries(live.value?.components ?? {});
  return (
    <>
      {entries
        .filter(([name]) => !except.has(name))
        .map(([name, values]) => (
          <RuntimeComponent key={name} id={id} name={name} values={values} />
        ))}
    </>
  );
}

function AddComponent({ id, present }: { id: string; present: Components }): JSX.Element {
  const items = [...types.value.values()]
    .filter((type) => (isSpawned(id) ? type.runtime && !type.derived : type.authoring))
    .filter((type) => !Object.hasOwn(present, type.name))
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ name, description }) => ({
      label: name,
      hint: description,
      choose: () => attempt(`add ${name}`, setValue(id, ["components", name], {})),
    }));
  return (
    <div class="add-component">
      <Menu items={items}>
        <Icon name="plus" /> Add component
      </Menu>
    </div>
  );
}
