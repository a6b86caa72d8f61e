import type { Field, Json, JsonObject } from "@livelink/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { spellValue } from "../../lib/json-path";
import { messageOf, spellName } from "../../lib/text";
import { filled, withPart } from "../../lib/values";
import { attempt } from "../../state/notices";
import { types } from "../../state/scene";
import { type Action, runAction, type System, swapSystems, tuneSystem } from "../../state/systems";
import { IconButton } from "../../ui/Icon";
import { Alert } from "../common/parts";
import { FieldWidget } from "../properties/widgets/registry";

interface DetailsProps {
  system: System;
  all: System[];
  /** Settles once `system` is up to date. */
  refresh(): Promise<void>;
}

export function SystemDetails({ system, all, refresh }: DetailsProps): JSX.Element {
  const { name, group, description, settings, actions } = system;
  const neighbour = (side: number): System | undefined =>
    [all[all.indexOf(system) + side]].find((other) => other?.group === group);
  const [before, after] = [neighbour(-1), neighbour(1)];
  const swap = (first?: System, second?: System) => (): void =>
    first && second && attempt("reorder them", swapSystems(all, first, second));
  return (
    <section class="system-details" aria-label={`The system ${name}`}>
      <header>
        <h3 class="clip">{name}</h3>
        <span class="muted tag">{group} group</span>
        <IconButton
          icon="up"
          label="Run earlier"
          disabled={!before}
          onClick={swap(before, system)}
        />
        <IconButton icon="down" label="Run later" disabled={!after} onClick={swap(system, after)} />
      </header>
      {description && <p class="muted">{description}</p>}
      {settings && (
        <Fields
          owner={name}
          type={settings.type}
          values={settings.value as JsonObject}
          set={(changed, gesture) => tuneSystem(system, changed, gesture).then(refresh)}
        />
      )}
      {actions.map((action) => (
        <ActionForm key={action.method} action={action} />
      ))}
    </section>
  );
}

interface FieldsProps {
  owner: string;
  type: string;
  values: JsonObject;
  set(changed: JsonObject, gesture?: string): Promise<void>;
}

function Fields({ owner, type, values, set }: FieldsProps): JSX.Element {
  return (
    <>
      {Object.entries(types.value.get(type)?.fields ?? {}).map(([name, field]) => (
        <Setting
          key={name}
          {...{ owner, name, field }}
          value={name in values ? (values[name] as Json) : field.default}
          set={(value, gesture) => set({ [name]: value }, gesture)}
        />
      ))}
    </>
  );
}

interface SettingProps {
  owner: string;
  name: string;
  field: Field;
  value: Json;
  set(value: Json, gesture?: string): Promise<void>;
}

function Setting({ owner, name, field, value, set }: SettingProps): JSX.Element {
  const [refusal, setRefusal] = useState<string | null>(null);
  return (
    <div class="setting">
      <span class="field-name" title={field.description ?? name}>
        {spellName(name)}
      </span>
      <div class="field-editor">
        <FieldWidget
          field={field}
          values={[filled(field, value)]}
          label={`${owner} ${name}`}
          set={([next = null], part = [], gesture) =>
            set(withPart(filled(field, value), part, next), gesture)
          }
          report={setRefusal}
        />
      </div>
      <Alert reason={refusal} />
    </div>
  );
}

function ActionForm({ action }: { action: Action }): JSX.Element {
  const [params, setParams] = useState<JsonObject>({});
  const [outcome, setOutcome] = useState<{ text: string; failed?: boolean } | null>(null);
  const run = (): void =>
    void runAction(action, params).then(
      (result) => setOutcome({ text: result === null ? "Done" : spellValue(result as Json, 3) }),
      (error) => setOutcome({ text: messageOf(error), failed: true }),
    );
  return (
    <div class="system-action">
      {action.params && (
        <Fields
          owner={action.method}
          type={action.params}
          values={params}
          set={async (changed) => setParams((earlier) => ({ ...earlier, ...changed }))}
        />
      )}
      <p>
        <button type="button" class="button" title={action.description} onClick={run}>
          {action.method}
        </button>{" "}
        <output class={outcome?.failed ? "error" : "muted"}>{outcome?.text}</output>
      </p>
    </div>
  );
}
