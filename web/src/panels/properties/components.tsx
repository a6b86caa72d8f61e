// One component's section of the panel, and the menu that adds one.
import type { ComponentType, Json, JsonObject, Operation } from "@livelink/client";
import type { JSX } from "preact";
import { isSpawned } from "../../lib/guids";
import { spellValue } from "../../lib/json-path";
import { pointer, spellName } from "../../lib/text";
import { memberOf } from "../../lib/values";
import { bind, setField } from "../../state/fields";
import { inspected } from "../../state/inspection";
import { attempt } from "../../state/notices";
import { transact, types } from "../../state/scene";
import { Checkbox } from "../../ui/Checkbox";
import { Icon, IconButton } from "../../ui/Icon";
import { Menu, type MenuItem, searchable } from "../../ui/Menu";
import { Editable } from "../access/Access";
import { callItem, overrideItems, plotItems } from "./actions";
import { typeOf } from "./counterparts";
import { FieldRow } from "./FieldRow";
import { LiveValue } from "./LiveValue";
import { Section } from "./Section";

interface ComponentProps {
  ids: string[];
  /** The type's name, or `Type#key`. */
  name: string;
  /** One for each id. */
  values: JsonObject[];
}

function unset(ids: string[], label: string, ...path: string[]): void {
  const ops: Operation[] = ids.map((id) => ({
    op: "unset",
    id,
    path: pointer("components", ...path),
  }));
  attempt(label.replace(/^R/, "r"), transact(ops, { label }));
}

/** Authored, or on spawned entities, which have no authored side to edit. */
export function EditableComponent({ ids, name, values }: ComponentProps): JSX.Element {
  const type = types.value.get(typeOf(name));
  const spawned = ids.some(isSpawned);
  const known = type?.authoring || spawned ? type?.fields : undefined;
  const path = ["components", name];
  const optional = name !== "Transform";
  const enabled = bind(
    ids,
    [...path, "$enabled"],
    values.map((each) => memberOf(each, "$enabled") !== false),
  );
  const added = inspected.value.some(({ overridden }) => overridden.includes(pointer(...path)));
  const defaults = (): void =>
    attempt(
      "set it",
      setField(
        bind(ids, path, values),
        ids.map(() => defaultsOf(type)),
      ),
    );
  const items: MenuItem[] = [
    ...overrideItems(path),
    { label: "Set to the defaults", divided: true, disabled: !known, choose: defaults },
    { ...callItem({ ids, path, values }), divided: false },
  ];

  const controls = (
    <>
      {!known && <span class="tag warning">unknown component</span>}
      {added && <span class="tag prefab-tag">not from the prefab</span>}
      <Editable>
        {known && optional && !spawned && (
          <Checkbox
            label={`${name} enabled`}
            values={enabled.values}
            set={(on) =>
              attempt(
                `switch ${name}`,
                setField(
                  enabled,
                  ids.map(() => on),
                ),
              )
            }
          />
        )}
        {optional && (
          <IconButton
            icon="close"
            label={`Remove ${name}`}
            onClick={() => unset(ids, `Remove ${name}`, name)}
          />
        )}
      </Editable>
      <Menu icon="more" label={`Actions for ${name}`} items={items} />
    </>
  );
  return (
    <Section
      title={name}
      description={type?.description}
      class={enabled.values.includes(true) ? "" : "off"}
      controls={controls}
    >
      {Object.entries(known ?? {}).map(([key, field]) => (
        <FieldRow
          key={`${key} ${field.type}`}
          ids={ids}
          component={name}
          name={key}
          field={field}
          values={values.map((each) => memberOf(each, key))}
        />
      ))}
      {Object.entries(ids.length === 1 ? (values[0] ?? {}) : {})
        .filter(([key]) => !key.startsWith("$") && !(known && Object.hasOwn(known, key)))
        .map(([key, value]) => (
          <div key={key} class="field">
            <span class="field-name">{key}</span>
            <code class="field-editor clip">{spellValue(value)}</code>
            {known && <span class="tag warning">unknown field</span>}
            <IconButton
              icon="close"
              label={`Remove ${name} ${key}`}
              onClick={() => unset(ids, `Remove ${name}.${key}`, name, key)}
            />
          </div>
        ))}
    </Section>
  );
}

/** Written out, since on an instance what is left out follows the prefab. */
function defaultsOf(type: ComponentType | undefined): Json {
  if (inspected.peek().every(({ source }) => source === null)) return {};
  return Object.fromEntries(
    Object.entries(type?.fields ?? {}).map(([key, field]) => [key, field.default]),
  );
}

/** One that only the live world has. */
export function RuntimeComponent(props: {
  guid: string;
  name: string;
  values: JsonObject;
}): JSX.Element {
  const { guid, name, values } = props;
  const type = types.value.get(name);
  const tag = <span class="tag muted">{type?.derived ? "derived" : "runtime"}</span>;
  return (
    <Section
      title={name}
      description={type?.description}
      class="runtime"
      closed={type?.derived}
      controls={tag}
    >
      {Object.entries(values).map(([key, value]) => {
        const field = type?.fields[key];
        const items = plotItems({ guid, path: pointer("components", name, key) });
        return (
          <div key={key} class="field">
            <span class="field-name" title={field?.description ?? key}>
              {spellName(key)}
            </span>
            <div class="field-live wide">
              <LiveValue field={field} value={value} />
            </div>
            {items.length > 0 && (
              <Menu icon="more" label={`Actions for ${name} ${key}`} items={items} />
            )}
          </div>
        );
      })}
    </Section>
  );
}

/** Those that have the component already keep theirs. */
export function AddComponent({
  holders,
}: {
  holders: { id: string; keys: string[] }[];
}): JSX.Element {
  const spawned = holders.some(({ id }) => isSpawned(id));
  const lacking = (name: string): string[] =>
    holders.filter(({ keys }) => !keys.includes(name)).map(({ id }) => id);
  const add = (name: string): void => {
    const ops: Operation[] = lacking(name).map((id) => ({
      op: "set",
      id,
      path: pointer("components", name),
      value: {},
    }));
    attempt(`add ${name}`, transact(ops, { label: `Add ${name}` }));
  };
  const items = [...types.value.values()]
    .filter((type) => (spawned ? type.runtime && !type.derived : type.authoring))
    .filter(({ name }) => lacking(name).length > 0)
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ name, description }) => ({ label: name, hint: description, choose: () => add(name) }));
  return (
    <div class="add-component">
      <Menu items={searchable(items)}>
        <Icon name="plus" /> Add component
      </Menu>
    </div>
  );
}
