import type { Json, JsonObject } from "@livelink/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon, IconButton } from "../../../ui/Icon";
import { choose, type Widget, type WidgetProps } from "./widget";

const ITEMS_PER_PAGE = 50;

type ContainerProps = WidgetProps & { Item: Widget };

export function StructWidget(props: ContainerProps): JSX.Element {
  const { Item, field, label, value, set, report } = props;
  return (
    <div class="struct">
      {Object.entries(field.fields ?? {}).map(([name, member]) => (
        <div key={name}>
          <span class="muted clip">{name}</span>
          <Item
            field={member}
            label={`${label} ${name}`}
            value={memberOf(value, name) ?? memberOf(field.default, name) ?? member.default}
            set={(next, path = []) => set(next, [name, ...path])}
            report={report}
          />
        </div>
      ))}
    </div>
  );
}

export function ListWidget(props: ContainerProps): JSX.Element | null {
  const { Item, field, label, set, report } = props;
  const [shown, setShown] = useState(ITEMS_PER_PAGE);
  const items = props.value as Json[];
  const { of } = field;
  if (!of) return null;
  const without = (index: number): Json[] => items.filter((_, other) => other !== index);
  return (
    <div class="list">
      {items.slice(0, shown).map((item, index) => (
        <div key={index} class="with-button">
          <Item
            field={of}
            label={`${label} ${index}`}
            value={item}
            set={(next, path = []) => set(next, [index, ...path])}
            report={report}
          />
          <IconButton
            icon="close"
            label={`Remove ${label} ${index}`}
            onClick={() => choose(props, without(index))}
          />
        </div>
      ))}
      {items.length > shown && (
        <button type="button" class="button" onClick={() => setShown(shown + ITEMS_PER_PAGE)}>
          Show more of {items.length}
        </button>
      )}
      <button
        type="button"
        class="button"
        aria-label={`Add to ${label}`}
        onClick={() => choose(props, [...items, of.default])}
      >
        <Icon name="plus" /> Add
      </button>
    </div>
  );
}

/** A member by a name that the user chose, which may be one that every JavaScript object has. */
export function memberOf(value: Json | undefined, name: string): Json | undefined {
  const has = typeof value === "object" && value !== null && Object.hasOwn(value, name);
  return has ? (value as JsonObject)[name] : undefined;
}
