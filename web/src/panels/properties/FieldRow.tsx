import type { Field, Json } from "@livelink/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isSpawned } from "../../lib/guids";
import { plural, pointer, spellName } from "../../lib/text";
import { filled } from "../../lib/values";
import { readOnly } from "../../state/access";
import { bind, setField } from "../../state/fields";
import { isTyping } from "../../ui/keys";
import { Menu, type MenuItem, openMenu } from "../../ui/Menu";
import { Editable } from "../access/Access";
import { callItem, liveItems, overrideItems, overriding, plotItems } from "./actions";
import { changesAt, type LivePlace, livePlaceOf, liveValueAt } from "./counterparts";
import { LiveValue } from "./LiveValue";
import { FieldWidget } from "./widgets/registry";
import { isScalar, scrub } from "./widgets/scrub";
import { choose, MIXED, type WidgetProps } from "./widgets/widget";

interface FieldRowProps {
  ids: string[];
  component: string;
  name: string;
  field: Field;
  /** One for each id; undefined for the default. */
  values: (Json | undefined)[];
}

export function FieldRow({ ids, component, name, field, values }: FieldRowProps): JSX.Element {
  const [refusal, setRefusal] = useState<string | null>(null);
  const binding = bind(
    ids,
    ["components", component, name],
    values.map((value) => filled(field, value)),
  );
  const widget: WidgetProps = {
    field,
    label: `${component} ${name}`,
    values: binding.values.map((value) => filled(field, value)),
    set: (parts, part, gesture) => setField(binding, parts, part, gesture),
    report: setRefusal,
  };
  const [id = ""] = ids;
  const place = isSpawned(id)
    ? { guid: id, path: pointer(...binding.path) }
    : livePlaceOf(id, component, name);
  const single = ids.length === 1;
  const beside = single && !isSpawned(id);
  const differs = beside && changesAt(place).length > 0;
  const nested = field.type === "list" || field.type === "struct";
  const overridden = overriding(binding.path).length > 0;
  const items = (): MenuItem[] => [
    ...(beside ? liveItems(place) : []),
    ...overrideItems(binding.path),
    { label: "Set to the default", divided: true, choose: () => choose(widget, field.default) },
    ...(single ? plotItems(place) : []),
    { ...callItem(binding), divided: false },
  ];

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the row's button opens the same menu
    <div
      class="field"
      data-overridden={overridden || undefined}
      data-differs={differs || undefined}
      onContextMenu={(event) =>
        (isTyping(event) && event.target === document.activeElement) || openMenu(event, items())
      }
    >
      <span
        class={isScalar(field) ? "field-name number" : "field-name"}
        title={describe(name, field, overridden)}
        onPointerDown={(event) =>
          event.button === 0 &&
          !readOnly.peek() &&
          isScalar(field) &&
          scrub(widget, event, () => {})
        }
      >
        {spellName(name)}
      </span>
      {field.type === "list" && <ItemCount lists={widget.values as Json[][]} />}
      <div class={`field-editor ${nested ? "nested" : beside ? "" : "wide"}`}>
        <Editable>
          <FieldWidget {...widget} />
        </Editable>
      </div>
      {beside && <LiveColumn {...widget} place={place} differs={differs} />}
      <Menu
        icon={differs || overridden ? "down" : "more"}
        label={`Actions for ${widget.label}`}
        items={items()}
      />
      <Refusal reason={refusal} />
    </div>
  );
}

function describe(name: string, { description, min, max }: Field, overridden: boolean): string {
  const range = [min !== undefined && `At least ${min}.`, max !== undefined && `At most ${max}.`];
  return [
    `${name}${description ? `: ${description}` : ""}`,
    ...range,
    overridden && "Overrides the prefab.",
  ]
    .filter(Boolean)
    .join("\n");
}

function ItemCount({ lists }: { lists: Json[][] }): JSX.Element {
  const [count = 0, ...others] = new Set(lists.map(({ length }) => length));
  return <span class="muted">{others.length > 0 ? MIXED : plural(count, "item")}</span>;
}

function LiveColumn(props: WidgetProps & { place: LivePlace; differs: boolean }): JSX.Element {
  const now = liveValueAt(props.place);
  return (
    <output class="field-live" aria-live="off" aria-label={`Live ${props.label}`}>
      {now !== undefined && (
        <LiveValue
          field={props.field}
          value={now}
          authored={props.values[0]}
          differs={props.differs}
        />
      )}
    </output>
  );
}

export function Refusal({ reason }: { reason: string | null }): JSX.Element | null {
  if (reason === null) return null;
  return (
    <p class="refusal error" role="alert">
      {/* The place is plain here, and a method's name is of no use. */}
      {reason.replace(/ \((at [^()]*|[a-z]+\.[a-z]+)\)$/, "")}
    </p>
  );
}
