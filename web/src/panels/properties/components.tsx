// One component's section of the panel: authored, or found only in the live world.
import type { Json, JsonObject } from "@livelink/client";
import type { ComponentChildren, JSX } from "preact";
import { isSpawned } from "../../lib/guids";
import { pointer } from "../../lib/text";
import { attempt } from "../../state/notices";
import { edit, types } from "../../state/scene";
import { live } from "../../state/selection";
import { IconButton } from "../../ui/Icon";
import { liveValue } from "./counterparts";
import { FieldName, FieldRow, setValue } from "./FieldRow";
import { LiveValue } from "./LiveValue";
import { memberOf } from "./widgets/containers";

const WIDE_TYPES = new Set<string | undefined>(["mat4", "list", "struct", "json"]);

interface ComponentProps {
  id: string;
  /** The type's name, or `Type#key`. */
  name: string;
  values: JsonObject;
}

export function AuthoredComponent({ id, name, values }: ComponentProps): JSX.Element {
  const type = types.value.get(name.replace(/#.*/, ""));
  const known = type?.authoring ? type.fields : undefined;
  const unknown = Object.entries(values ?? {}).filter(
    ([field]) => !field.startsWith("$") && !(known && Object.hasOwn(known, field)),
  );
  const optional = name !== "Transform";
  const enabled = memberOf(values, "$enabled") !== false;
  const toggle = (): void =>
    attempt(`switch ${name}`, setValue(id, ["components", name, "$enabled"], !enabled));

  return (
    <section class={enabled ? "component" : "component off"} aria-label={name}>
      <Heading id={id} name={name} description={type?.description} removable={optional}>
        {!known && <span class="tag warning">unknown component</span>}
        {known && optional && (
          <input
            type="checkbox"
            aria-label={`${name} enabled`}
            checked={enabled}
            onChange={toggle}
          />
        )}
      </Heading>
      {Object.entries(known ?? {}).map(([key, field]) => {
        const value = Object.hasOwn(values, key) ? (values[key] as Json) : field.default;
        const now = live.value ? liveValue(live.value.components, name, key) : undefined;
        return (
          <FieldRow key={key} id={id} component={name} name={key} field={field} value={value}>
            {now === undefined ? "–" : <LiveValue field={field} value={now} authored={value} />}
          </FieldRow>
        );
      })}
      {unknown.map(([key, value]) => (
        <div key={key} class="field">
          <FieldName name={key} />
          <code class="field-editor clip">{JSON.stringify(value)}</code>
          {known && <span class="tag warning">unknown field</span>}
        </div>
      ))}
    </section>
  );
}

/** Editable on a spawned entity, which has no authored side to edit. */
export function RuntimeComponent({ id, name, values }: ComponentProps): JSX.Element {
  const type = types.value.get(name);
  const editable = isSpawned(id) && type !== undefined && !type.derived;
  return (
    <section class="component" aria-label={name}>
      <Heading id={id} name={name} description={type?.description} removable={editable}>
        {!editable && <span class="tag muted">{type?.derived ? "derived" : "runtime"}</span>}
      </Heading>
      {Object.entries(values).map(([key, value]) => {
        const field = type?.fields[key];
        return editable && field ? (
          <FieldRow key={key} id={id} component={name} name={key} field={field} value={value} />
        ) : (
          <div key={key} class="field">
            <FieldName name={key} description={field?.description} />
            <div class={WIDE_TYPES.has(field?.type) ? "field-live wide" : "field-live"}>
              <LiveValue field={field} value={value} />
            </div>
          </div>
        );
      })}
    </section>
  );
}

interface HeadingProps {
  id: string;
  name: string;
  description: string | undefined;
  removable: boolean;
  children: ComponentChildren;
}

function Heading({ id, name, description, removable, children }: HeadingProps): JSX.Element {
  const remove = (): void =>
    attempt(`remove ${name}`, edit([{ op: "unset", id, path: pointer("components", name) }]));
  return (
    <header>
      <h3 class="clip" title={description}>
        {name}
      </h3>
      {children}
      {removable && <IconButton icon="close" label={`Remove ${name}`} onClick={remove} />}
    </header>
  );
}
