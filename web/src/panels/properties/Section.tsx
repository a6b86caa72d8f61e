import type { ComponentChildren, JSX } from "preact";
import { preference } from "../../state/preferences";
import { Icon } from "../../ui/Icon";

/** By title, for the sections that the user has opened or closed. */
const chosen = preference<Record<string, boolean>>("open-sections", {});

interface SectionProps {
  title: string;
  description?: string | undefined;
  class?: string;
  /** Until the user chooses otherwise. */
  closed?: boolean;
  /** Beside the title. */
  controls?: ComponentChildren;
  children?: ComponentChildren;
}

export function Section(props: SectionProps): JSX.Element {
  const { title } = props;
  const open = Object.hasOwn(chosen.value, title) ? chosen.value[title] : !props.closed;
  return (
    <section class={`component ${props.class ?? ""}`} aria-label={title}>
      <header>
        <h3>
          <button
            type="button"
            aria-expanded={open}
            title={props.description}
            onClick={() => (chosen.value = { ...chosen.value, [title]: !open })}
          >
            <Icon name="chevron" />
            <span class="clip">{title}</span>
          </button>
        </h3>
        {props.controls}
      </header>
      {open && props.children}
    </section>
  );
}
