import type { SceneObject } from "@livelink/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../lib/text";
import { allEqual } from "../../lib/values";
import { copyCall, copyText } from "../../state/clipboard";
import { bind, setField } from "../../state/fields";
import { linkToSelection } from "../../state/selection";
import { Checkbox } from "../../ui/Checkbox";
import { Menu, type MenuItem } from "../../ui/Menu";
import { TextField } from "../../ui/TextField";
import { Editable } from "../access/Access";
import { overrideItems, overriding } from "./actions";
import { Refusal } from "./FieldRow";
import { MIXED, reporting } from "./widgets/widget";

const MODES = {
  convert: "Convert it and its children",
  inject: "Keep its authoring components",
  stop: "Do not convert it",
};

export function ObjectHeader({ objects }: { objects: SceneObject[] }): JSX.Element {
  const [refusal, report] = useState<string | null>(null);
  const ids = objects.map(({ id }) => id);
  const names = bind(
    ids,
    ["name"],
    objects.map(({ id, name = id }) => name),
  );
  const active = bind(
    ids,
    ["active"],
    objects.map(({ active = true }) => active),
  );
  const modes = bind(
    ids,
    ["mode"],
    objects.map(({ mode = "convert" }) => mode),
  );
  const items: MenuItem[] = [
    { label: "Copy a link", choose: () => copyText("the link", linkToSelection()) },
    {
      label: ids.length === 1 ? "Copy the id" : "Copy the ids",
      choose: () => copyText("it", ids.join("\n")),
    },
    { label: "Copy as API call", choose: () => copyCall("scene.inspect", { ids }) },
    ...Object.entries(MODES).map(([mode, label]) => ({
      label,
      divided: mode === "convert",
      detail: modes.values.every((each) => each === mode) ? "✓" : undefined,
      choose: () =>
        reporting(
          { report },
          setField(
            modes,
            ids.map(() => mode),
          ),
        ),
    })),
    ...["name", "active", "mode"].flatMap((key) =>
      overrideItems([key]).map((item) => ({ ...item, detail: key })),
    ),
  ];
  return (
    <header
      class="object-header"
      data-overridden={["name", "active"].some((key) => overriding([key]).length > 0) || undefined}
    >
      <Editable>
        <Checkbox
          label="Active"
          values={active.values}
          set={(on) =>
            reporting(
              { report },
              setField(
                active,
                ids.map(() => on),
              ),
            )
          }
        />
        <TextField
          label="Name"
          value={allEqual(names.values) ? String(names.values[0]) : ""}
          placeholder={ids.length > 1 ? MIXED : undefined}
          commit={(text) =>
            setField(
              names,
              ids.map(() => text),
            )
          }
          report={report}
        />
      </Editable>
      {ids.length > 1 ? (
        <span class="muted clip">{plural(ids.length, "object")}</span>
      ) : (
        <code class="muted clip" title="The object’s id">
          {ids[0]}
        </code>
      )}
      <Menu icon="more" label="Actions for the selection" items={items} />
      <Refusal reason={refusal} />
    </header>
  );
}
