import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../lib/text";
import { passOn } from "./keys";

export interface TextFieldProps {
  label: string;
  value: string;
  /** A shorter form of the value, for while the field does not have the focus. */
  brief?: string;
  placeholder?: string;
  class?: string;
  /** Throws or rejects to refuse the text. */
  commit(text: string): Promise<unknown>;
  /** Told why the text was refused, and null when that no longer holds. */
  report(reason: string | null): void;
  /** Offered each key while nothing is typed. Returns whether it changed the value. */
  onKey?(event: KeyboardEvent): boolean;
  /** The main button went down on it while it did not have the focus. */
  onPress?(event: PointerEvent, input: HTMLInputElement): void;
  /** Editing ended, with or without a change. */
  onDone?(): void;
}

/**
 * An input that follows a changing value until someone types in it. Enter or leaving commits once,
 * Escape cancels, and refused text stays for correcting. Its text is set by hand, never by
 * rendering, so that no update can move the caret.
 */
export function TextField(props: TextFieldProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const phase = useRef<"following" | "typed" | "sent" | "refused">("following");
  const latest = useRef(props);
  const [refused, setRefused] = useState(false);
  latest.current = props;

  const show = (force: boolean): void => {
    const element = input.current;
    if (!element || phase.current !== "following") return;
    const { value, brief } = latest.current;
    const focused = document.activeElement === element;
    const whole = element.selectionStart === 0 && element.selectionEnd === element.value.length;
    if (focused && !whole && !force) return;
    const text = focused ? value : (brief ?? value);
    if (element.value !== text) element.value = text;
    else if (!force) return;
    if (focused) element.select();
  };
  useLayoutEffect(() => show(false));

  const follow = (): void => {
    phase.current = "following";
    setRefused(false);
    props.report(null);
    show(true);
    props.onDone?.();
  };
  const commit = async (text: string): Promise<void> => {
    phase.current = "sent";
    try {
      await props.commit(text);
      await Promise.resolve(); // The render with the new value is already queued.
      if (phase.current === "sent") follow();
    } catch (error) {
      if (phase.current === "sent") phase.current = "refused";
      setRefused(true);
      props.report(messageOf(error));
    }
  };
  const finish = (retry: boolean): void => {
    if (phase.current === "typed" || (retry && phase.current === "refused")) {
      void commit(input.current?.value ?? "");
    } else if (phase.current === "following") {
      show(true);
      props.onDone?.();
    }
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const untouched = phase.current === "following";
    if (event.isComposing) return;
    if (event.key === "Enter") finish(true);
    if (event.key === "Escape") follow();
    if (!untouched) return;
    // With nothing typed, Escape leaves the field, and undo and duplicate are the scene's.
    const forScene = (event.ctrlKey || event.metaKey) && /^[zyd]$/i.test(event.key);
    if (forScene) passOn(event);
    else if (event.key === "Escape") input.current?.blur();
    else if (props.onKey?.(event)) event.preventDefault();
    if (forScene || event.defaultPrevented) input.current?.select();
  };

  return (
    <input
      ref={input}
      type="text"
      aria-label={props.label}
      aria-invalid={refused}
      placeholder={props.placeholder}
      class={props.class}
      autocomplete="off"
      spellcheck={false}
      onFocus={() => show(true)}
      onBlur={() => finish(false)}
      onInput={() => {
        phase.current = "typed";
      }}
      onPointerDown={(event) => {
        const idle =
          phase.current === "following" && document.activeElement !== event.currentTarget;
        if (idle && event.button === 0) props.onPress?.(event, event.currentTarget);
      }}
      onKeyDown={onKeyDown}
    />
  );
}
