// What an object converted to, and why each of its converters last ran.
import type { Explanation } from "@livelink/client";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { spellClock, spellEntities } from "../../lib/units";
import { feed } from "../../state/feed";
import { destroyed, ENTITIES_SHOWN_MAX, explanation, liveEntities } from "../../state/inspection";
import { objectName } from "../../state/names";
import { nameOf } from "../../state/presence";
import { pickedPart } from "../../state/selection";
import { Icon } from "../../ui/Icon";
import { RuntimeComponent } from "./components";
import { runtimeTypesOf, typeOf } from "./counterparts";
import { Section } from "./Section";

const READS_SHOWN_MAX = 8;

/** `keys` are the object's components, whose live values are shown beside the authored ones. */
export function Conversion({ id, keys }: { id: string; keys: string[] }): JSX.Element | null {
  const explained = explanation.value;
  if (explained?.id !== id) return null;
  const { entities, converters, unconverted } = explained;
  const shownOn = (guid: string): string[] =>
    keys
      .filter((key) => id + key.slice(typeOf(key).length) === guid)
      .flatMap((key) => runtimeTypesOf(typeOf(key)));
  return (
    <>
      <Section
        title="Converted to"
        controls={<span class="tag muted">{spellEntities(entities.length)}</span>}
      >
        {unconverted && <p class="muted">Nothing: {unconverted}.</p>}
        {entities.slice(0, ENTITIES_SHOWN_MAX).map((guid) => (
          <ConvertedEntity key={guid} guid={guid} primary={guid === id} shown={shownOn(guid)} />
        ))}
        {entities.length > ENTITIES_SHOWN_MAX && (
          <p class="muted">And {entities.length - ENTITIES_SHOWN_MAX} more.</p>
        )}
      </Section>
      {converters.length > 0 && (
        <Section title="Why it last converted">
          {converters.map((converter, at) => (
            <Reason key={at} {...converter} />
          ))}
        </Section>
      )}
    </>
  );
}

function ConvertedEntity(props: { guid: string; primary: boolean; shown: string[] }): JSX.Element {
  const { guid, primary, shown } = props;
  const holder = useRef<HTMLDivElement>(null);
  const entity = liveEntities.value.get(guid);
  const picked = pickedPart.value === guid;
  useLayoutEffect(() => {
    if (picked) holder.current?.scrollIntoView({ block: "nearest" });
  }, [picked, entity === undefined]);
  const components = Object.entries(entity?.components ?? {});
  return (
    <div ref={holder} class={picked ? "converted picked" : "converted"}>
      <p>
        <Icon name={primary ? "object" : "branch"} />
        <code class="clip">{guid}</code>
        {destroyed.value.includes(guid) && <span class="tag warning">destroyed by the game</span>}
      </p>
      <ul class="chips" aria-label={`Components of ${guid}`}>
        {components.map(([name]) => (
          <li key={name} class="badge">
            {name}
          </li>
        ))}
      </ul>
      {components
        .filter(([name, values]) => !shown.includes(name) && Object.keys(values).length > 0)
        .map(([name, values]) => (
          <RuntimeComponent key={name} guid={guid} name={name} values={values} />
        ))}
    </div>
  );
}

/** "the parent of x7f3" is "the parent of Crate". */
function withName(read: string): string {
  return read.replace(/ of ([\w/-]+)$/, (_, id) => ` of ${objectName(id)}`);
}

function Reason({
  component,
  because,
  revision,
  reads,
  error,
}: Explanation["converters"][number]): JSX.Element {
  const more = reads.length > READS_SHOWN_MAX ? ` and ${reads.length - READS_SHOWN_MAX} more` : "";
  const cause = feed.value.find((edit) => edit.lastRevision === revision);
  return (
    <div class="reason">
      <span class="muted clip" title={component}>
        {component}
      </span>
      <div title={revision ? `At revision ${revision}` : undefined}>
        {because}
        {cause && (
          <div class="tag muted">
            {nameOf(cause.author)}, at {spellClock(cause.time)}
            {cause.label && `: ${cause.label}`}
          </div>
        )}
        {reads.length > 0 && (
          <div class="tag muted">
            Also watches {reads.slice(0, READS_SHOWN_MAX).map(withName).join(", ") + more}
          </div>
        )}
        {error && <div class="error">{error}</div>}
      </div>
    </div>
  );
}
