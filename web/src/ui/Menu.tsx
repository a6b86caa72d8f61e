import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface MenuItem {
  label: string;
  hint?: string;
  choose(): void;
}

interface MenuProps {
  items: MenuItem[];
  children: ComponentChildren;
}

/** A button that opens a list of actions. */
export function Menu({ items, children }: MenuProps): JSX.Element {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    list.current?.querySelector("button")?.focus();
    list.current?.scrollIntoView({ block: "nearest" });
  }, [open]);

  const close = (): void => {
    setOpen(false);
    button.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const item = event.target as HTMLElement;
    if (event.key === "Escape") close();
    else if (event.key === "ArrowDown") (item.nextElementSibling as HTMLElement | null)?.focus();
    else if (event.key === "ArrowUp") (item.previousElementSibling as HTMLElement | null)?.focus();
    else return;
    event.preventDefault();
  };
  const onFocusOut = ({ relatedTarget }: FocusEvent): void => {
    if (!list.current?.parentElement?.contains(relatedTarget as Node | null)) setOpen(false);
  };

  return (
    <div class="menu">
      <button
        ref={button}
        type="button"
        class="button"
        aria-haspopup="menu"
        aria-expanded={open}
        disabled={items.length === 0}
        onClick={() => setOpen(!open)}
      >
        {children}
      </button>
      {open && (
        <div ref={list} class="menu-list" role="menu" onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
          {items.map(({ label, hint, choose }) => (
            <button
              key={label}
              type="button"
              role="menuitem"
              title={hint}
              // Safari does not focus a clicked button, which would close the menu too soon.
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => {
                close();
                choose();
              }}
            >
              {label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
