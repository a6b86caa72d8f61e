import type { Json } from "@livelink/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { spellName } from "../../../lib/text";
import { Icon } from "../../../ui/Icon";
import { Menu, type MenuItem } from "../../../ui/Menu";
import { partOf, reporting, type Widget, type WidgetProps } from "./widget";

const ITEMS_PER_PAGE = 50;

type ContainerProps = WidgetProps & { Item: Widget };

export function StructWidget({ Item, ...props }: ContainerProps): JSX.Element {
  return (
    <div class="struct">
      {Object.entries(props.field.fields ?? {}).map(([name, member]) => (
        <div key={name}>
          <span class="field-name" title={member.description ?? name}>
            {spellName(name)}
          </span>
          <Item {...partOf(props, name, member)} />
        </div>
      ))}
    </div>
  );
}

/** Of several lists, it shows as many items as all of them have. */
export function ListWidget({ Item, ...props }: ContainerProps): JSX.Element | null {
  const [shown, setShown] = useState(ITEMS_PER_PAGE);
  const lists = props.values as Json[][];
  const { of } = props.field;
  if (!of) return null;
  const length = Math.min(...lists.map((list) => list.length));
  const change = (edit: (list: Json[]) => unknown) => (): void => {
    const copies = lists.map((list) => [...list]);
    for (const copy of copies) edit(copy);
    reporting(props, props.set(copies));
  };
  const move = (from: number, to: number): (() => void) =>
    change((list) => list.splice(to, 0, ...list.splice(from, 1)));
  const itemsFor = (at: number): MenuItem[] => [
    { label: "Move up", disabled: at === 0, choose: move(at, at - 1) },
    { label: "Move down", disabled: at === length - 1, choose: move(at, at + 1) },
    { label: "Duplicate", choose: change((list) => list.splice(at, 0, list[at] ?? null)) },
    { label: "Remove", divided: true, choose: change((list) => list.splice(at, 1)) },
  ];
  return (
    <div class="list">
      {Array.from({ length: Math.min(length, shown) }, (_, at) => (
        <div key={at} class="with-buttons">
          <Item {...partOf(props, at, of)} />
          <Menu icon="more" label={`Item ${at} of ${props.label}`} items={itemsFor(at)} />
        </div>
      ))}
      {lists.some((list) => list.length > length) && (
        <span class="tag muted">Some have more items</span>
      )}
      {length > shown && (
        <button type="button" class="button" onClick={() => setShown(shown + ITEMS_PER_PAGE)}>
          Show more of {length}
        </button>
      )}
      <button
        type="button"
        class="button"
        aria-label={`Add to ${props.label}`}
        onClick={change((list) => list.push(of.default))}
      >
        <Icon name="plus" /> Add
      </button>
    </div>
  );
}
