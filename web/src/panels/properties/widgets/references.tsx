import type { Row } from "@livelink/client";
import type { JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { reportRead } from "../../../state/notices";
import { findObjects } from "../../../state/search";
import { select } from "../../../state/selection";
import { IconButton } from "../../../ui/Icon";
import { TextField } from "../../../ui/TextField";
import { choose, type WidgetProps } from "./widget";

const SUGGESTIONS_MAX = 20;

export function EntityWidget({ label, value, set, report }: WidgetProps): JSX.Element {
  const list = useId();
  const typed = useRef("");
  const [suggestions, setSuggestions] = useState<Row[]>([]);
  const suggest = (text: string): void => {
    typed.current = text;
    const wanted = (): boolean => typed.current === text;
    findObjects(text, SUGGESTIONS_MAX, wanted)
      .then(({ rows }) => wanted() && setSuggestions(rows))
      .catch(reportRead);
  };
  return (
    <div class="with-button">
      <TextField
        label={label}
        value={String(value ?? "")}
        placeholder="None"
        list={list}
        onType={suggest}
        commit={(text) => set(text.trim() || null)}
        report={report}
      />
      <datalist id={list}>
        {suggestions.map(({ id, name }) => (
          <option key={id} value={id} label={name} />
        ))}
      </datalist>
      <IconButton
        icon="chevron"
        label={`Select ${label}`}
        disabled={!value}
        onClick={() => select(String(value))}
      />
    </div>
  );
}

export function PrefabWidget({ label, value, set, report }: WidgetProps): JSX.Element {
  return (
    <TextField
      label={label}
      value={String(value ?? "")}
      placeholder="None"
      commit={(text) => set(text.trim() || null)}
      report={report}
    />
  );
}

/** A path, or one of the names that the field takes besides. */
export function AssetWidget(props: WidgetProps): JSX.Element {
  const { field, label, value } = props;
  const names = field.values ?? [];
  const path = <PrefabWidget {...props} />;
  if (names.length === 0) return path;
  return (
    <div class="with-button">
      {path}
      <select
        class="asset-names"
        aria-label={`Choose ${label}`}
        value={String(value)}
        onChange={({ currentTarget }) => choose(props, currentTarget.value)}
      >
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
