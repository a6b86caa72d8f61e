// What the dock's panels are made of.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { objectName } from "../../state/names";
import { colorOf, nameOf } from "../../state/presence";
import { select } from "../../state/selection";
import type { Reading } from "./use-read";
import "./parts.css";

/** A bar that stays, over content that scrolls. */
export function Sheet(props: { bar: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <div class="sheet">
      <div class="sheet-bar">{props.bar}</div>
      <div class="sheet-body">{props.children}</div>
    </div>
  );
}

interface SegmentsProps<T extends string> {
  label: string;
  choices: readonly T[];
  current: T;
  counts?: Partial<Record<T, number>>;
  choose(choice: T): void;
}

/** Each view draws the switch anew, in its own bar, so the focus has to be handed over. */
let handingOver = false;

export function Segments<T extends string>(props: SegmentsProps<T>): JSX.Element {
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (handingOver) bar.current?.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    handingOver = false;
  });
  return (
    <div ref={bar} class="segments" role="toolbar" aria-label={props.label}>
      {props.choices.map((choice) => (
        <button
          key={choice}
          type="button"
          aria-label={choice}
          aria-pressed={choice === props.current}
          onClick={() => {
            handingOver = choice !== props.current;
            props.choose(choice);
          }}
        >
          {choice}
          {props.counts?.[choice] ? <span class="warning"> {props.counts[choice]}</span> : null}
        </button>
      ))}
    </div>
  );
}

export function Author({ author }: { author: string }): JSX.Element {
  return (
    <span class="author" title={author}>
      <i style={{ background: colorOf(author) }} />
      <span class="clip">{nameOf(author)}</span>
    </span>
  );
}

export function ObjectLink({ id, name }: { id: string; name?: string | undefined }): JSX.Element {
  return (
    <button type="button" class="object-link clip" title={id} onClick={() => select(id)}>
      {name ?? objectName(id)}
    </button>
  );
}

/** Stands in for a reading that has no value. */
export function Unread({ reading }: { reading: Reading<unknown> }): JSX.Element {
  return <p class={reading.error ? "empty error" : "empty"}>{reading.error ?? "Reading…"}</p>;
}

export function Alert({ reason }: { reason: string | null }): JSX.Element | null {
  return reason ? (
    <p class="error" role="alert">
      {reason}
    </p>
  ) : null;
}

/** `share` is from 0 to 1. */
export function Gauge({ share, children }: { share: number; children: string }): JSX.Element {
  return (
    <span class="gauge">
      <span>
        <i style={{ width: `${Math.min(1, share) * 100}%` }} />
      </span>
      {children}
    </span>
  );
}

/** For one of the views that share a panel: `views` is the switch between them, for its bar. */
export interface ViewProps {
  views: JSX.Element;
}
