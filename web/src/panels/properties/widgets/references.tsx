// Fields that name an object or a file: typed, picked from a list, or dropped on.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { isSpawned } from "../../../lib/guids";
import { client } from "../../../state/connection";
import { changesRows } from "../../../state/hierarchy";
import { reportRead } from "../../../state/notices";
import { projectFiles, refreshFiles } from "../../../state/project";
import { onScene } from "../../../state/scene";
import { findObjects } from "../../../state/search";
import { ownerOf, select } from "../../../state/selection";
import { carriesAsset, droppedAsset } from "../../../ui/asset-drag";
import { IconButton } from "../../../ui/Icon";
import { FILE_ICONS, iconFor } from "../../../ui/icons";
import { Menu, type MenuItem } from "../../../ui/Menu";
import { carriesObjects, droppedObjects } from "../../../ui/object-drag";
import { TextField } from "../../../ui/TextField";
import { choose, MIXED, setAll, shared, type WidgetProps } from "./widget";

const OBJECTS_OFFERED_MAX = 50;

interface PickerProps extends WidgetProps {
  brief?: string | undefined;
  missing?: boolean;
  offer(text: string): Promise<MenuItem[]>;
  accepts(event: DragEvent): boolean;
  dropped(event: DragEvent): string | undefined;
  children?: ComponentChildren;
}

function Picker({
  brief,
  missing,
  offer,
  accepts,
  dropped,
  children,
  ...props
}: PickerProps): JSX.Element {
  const [over, setOver] = useState(false);
  const value = shared(props);
  const none: MenuItem = { label: "None", icon: "close", choose: () => choose(props, null) };
  const items = async (text: string): Promise<MenuItem[]> => [
    ...(text ? [] : [none]),
    ...(await offer(text)),
  ];
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dropping is a short cut; the button does the same
    <div
      class={over ? "with-buttons drop-target" : "with-buttons"}
      onDragOver={(event) => {
        setOver(accepts(event));
        if (accepts(event)) event.preventDefault();
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        const name = dropped(event);
        setOver(false);
        if (name === undefined) return;
        event.preventDefault();
        choose(props, name);
      }}
    >
      <TextField
        label={props.label}
        value={String(value ?? "")}
        brief={brief}
        class={missing ? "warning" : undefined}
        placeholder={value === undefined ? MIXED : "None"}
        commit={(text) => setAll(props, text.trim() || null)}
        report={props.report}
      />
      <Menu icon="down" label={`Choose ${props.label}`} items={items} />
      {children}
    </div>
  );
}

/** The object's name; null if there is no such object, and undefined while that is not known. */
function useName(guid: string): string | null | undefined {
  const [known, setKnown] = useState<{ guid: string; name: string | null }>();
  useEffect(() => {
    if (guid === "" || isSpawned(guid)) return;
    const id = ownerOf(guid);
    const read = (): void => {
      client
        .call("scene.locate", { ids: [id] })
        .then(
          ({ objects: [row] }) =>
            setKnown({ guid, name: row ? row.name + guid.slice(id.length) : null }),
          reportRead,
        );
    };
    read();
    return onScene((event) => (event.kind !== "edited" || changesRows(event.ops)) && read());
  }, [guid]);
  return known?.guid === guid ? known.name : undefined;
}

export function EntityWidget(props: WidgetProps): JSX.Element {
  const guid = String(shared(props) ?? "");
  const name = useName(guid);
  const offer = async (text: string): Promise<MenuItem[]> =>
    (await findObjects(text, OBJECTS_OFFERED_MAX)).map(({ id, name, components }) => ({
      label: name,
      detail: id === name ? undefined : id,
      icon: iconFor(components) ?? "object",
      choose: () => choose(props, id),
    }));
  return (
    <Picker
      {...props}
      brief={name === null ? `${guid} (missing)` : name}
      missing={name === null}
      offer={offer}
      accepts={carriesObjects}
      dropped={(event) => droppedObjects(event).at(-1)}
    >
      <IconButton
        icon="arrow"
        label={`Select ${props.label}`}
        disabled={guid === "" || name === null}
        onClick={() => select(guid)}
      />
    </Picker>
  );
}

/** A prefab or an asset: a path, or one of the names that the field takes besides. */
export function FileWidget(props: WidgetProps): JSX.Element {
  const { type, values: names = [] } = props.field;
  const offer = async (text: string): Promise<MenuItem[]> => {
    if (text === "") await refreshFiles();
    const files = (projectFiles.peek() ?? []).filter(({ kind }) =>
      type === "prefab"
        ? kind === "prefab" || kind === "model"
        : names.length === 0 || kind !== "prefab",
    );
    return [
      ...names.map((path) => ({ path, icon: "mesh" as const })),
      ...files.map(({ path, kind }) => ({ path, icon: FILE_ICONS[kind] })),
    ]
      .filter(({ path }) => path.toLowerCase().includes(text.toLowerCase()))
      .map(({ path, icon }) => ({ label: path, icon, choose: () => choose(props, path) }));
  };
  return (
    <Picker
      {...props}
      offer={offer}
      accepts={carriesAsset}
      dropped={(event) => droppedAsset(event)?.path}
    />
  );
}
