// Lists of actions: under a button, or at the pointer. One is open at a time.
import { signal } from "@preact/signals";
import { type ComponentChildren, Fragment, type JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./Icon";
import type { IconName } from "./icons";

const MARGIN_PIXELS = 8;
/** A long menu scrolls under its opener if it has this much room there. */
const ROOM_PIXELS_MIN = 280;
const ITEMS_SHOWN_MAX = 200;

export interface MenuItem {
  label: string;
  icon?: IconName;
  /** A tooltip; in a search, it is spelled out under the list. */
  hint?: string | undefined;
  /** Shown on the right: a shortcut, or an id. */
  detail?: string | undefined;
  disabled?: boolean;
  /** Has a line above it. */
  divided?: boolean;
  choose(): void;
}

/** A fixed list, or a search: the menu then has a text field, and asks as it is typed in. */
export type MenuItems = MenuItem[] | ((text: string) => MenuItem[] | Promise<MenuItem[]>);

interface Opened {
  items: MenuItems;
  anchor: DOMRect;
  opener: Element | null;
}

const opened = signal<Opened | null>(null);

/** Opens a menu under an element, or where a `contextmenu` event happened. */
export function openMenu(at: Element | MouseEvent, items: MenuItems): void {
  if (at instanceof Element) {
    opened.value = { items, anchor: at.getBoundingClientRect(), opener: at };
    return;
  }
  at.preventDefault();
  at.stopPropagation();
  opened.value = { items, anchor: new DOMRect(at.x, at.y), opener: document.activeElement };
}

/** A search through a fixed list, by label. Labels that start with the text come first. */
export function searchable(items: MenuItem[]): MenuItems {
  return (text) => {
    const place = ({ label }: MenuItem): number => label.toLowerCase().indexOf(text.toLowerCase());
    return [
      ...items.filter((item) => place(item) === 0),
      ...items.filter((item) => place(item) > 0),
    ];
  };
}

interface MenuProps {
  items: MenuItems;
  /** With an icon and a label instead of children, it is an icon button. */
  icon?: IconName;
  label?: string;
  disabled?: boolean;
  children?: ComponentChildren;
}

export function Menu({ items, icon, label, disabled, children }: MenuProps): JSX.Element {
  const button = useRef<HTMLButtonElement>(null);
  const open = opened.value !== null && opened.value.opener === button.current;
  return (
    <button
      ref={button}
      type="button"
      class={children ? "button" : "icon-button"}
      title={label}
      aria-label={label}
      aria-haspopup="menu"
      aria-expanded={open}
      disabled={disabled || (Array.isArray(items) && items.length === 0)}
      // The focus stays in an open menu, so that this click closes it and does not reopen it.
      onMouseDown={(event) => open && event.preventDefault()}
      onClick={({ currentTarget }) => (open ? close() : openMenu(currentTarget, items))}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

function close(): void {
  const opener = opened.peek()?.opener;
  opened.value = null;
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

function pick(item: MenuItem | undefined): void {
  if (!item || item.disabled) return;
  close();
  item.choose();
}

/** Where the open menu is drawn; the page has one. */
export function MenuLayer(): JSX.Element | null {
  return opened.value && <Popup key={opened.value.anchor} {...opened.value} />;
}

function place(popup: HTMLElement, anchor: DOMRect, searches: boolean): void {
  const [above, below] = [anchor.top - MARGIN_PIXELS, innerHeight - anchor.bottom - MARGIN_PIXELS];
  // A search goes by the room alone, so that it does not change sides as it is typed in.
  const needed = searches ? ROOM_PIXELS_MIN : popup.offsetHeight;
  const under = below >= Math.min(needed, above);
  if (searches) popup.style.setProperty("--room", `${under ? below : above}px`);
  const { width, height } = popup.getBoundingClientRect();
  const top = under ? anchor.bottom + 3 : anchor.top - height - 3;
  const lowest = innerHeight - height - MARGIN_PIXELS;
  popup.style.top = `${Math.max(MARGIN_PIXELS, Math.min(top, lowest))}px`;
  popup.style.left = `${Math.min(anchor.left, innerWidth - width - MARGIN_PIXELS)}px`;
}

/** Null until a search's first answer. */
function useFound(items: MenuItems, text: string): MenuItem[] | null {
  const [found, setFound] = useState(Array.isArray(items) ? items : null);
  useLayoutEffect(() => {
    if (Array.isArray(items)) return;
    let wanted = true;
    void Promise.resolve(items(text.trim()))
      .catch(() => [])
      .then((next) => wanted && setFound(next.slice(0, ITEMS_SHOWN_MAX)));
    return () => {
      wanted = false;
    };
  }, [items, text]);
  return found;
}

function Popup({ items, anchor }: Opened): JSX.Element {
  const popup = useRef<HTMLDivElement>(null);
  const [text, setText] = useState("");
  const [current, setCurrent] = useState(0);
  const found = useFound(items, text);
  const shown = found ?? [];
  const searches = !Array.isArray(items);

  useLayoutEffect(() => {
    popup.current?.showPopover();
    popup.current?.querySelector<HTMLElement>("input, [role=menu]")?.focus();
  }, []);
  useLayoutEffect(() => {
    if (popup.current) place(popup.current, anchor, searches);
  }, [found, anchor]);
  useEffect(() => {
    popup.current?.querySelector("[data-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [current]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: shown.length - 1 }[event.key];
    if (step !== undefined) setCurrent((current + step) % Math.max(1, shown.length));
    else if (event.key === "Escape" || event.key === "Tab") close();
    else if (event.key !== "Enter" || event.isComposing) return;
    else if (Array.isArray(items)) pick(shown[current]);
    // Asked again, since Enter may come before the answer to the last letter.
    else void Promise.resolve(items(text.trim())).then((now) => pick(now[current]), close);
    event.preventDefault();
  };
  const onFocusOut = ({ relatedTarget }: FocusEvent): void => {
    if (opened.peek()?.anchor !== anchor) return;
    if (!popup.current?.contains(relatedTarget as Node | null)) opened.value = null;
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the field or the menu inside
    <div
      ref={popup}
      class="menu-list"
      popover="manual"
      onKeyDown={onKeyDown}
      onFocusOut={onFocusOut}
    >
      {searches && (
        <input
          type="search"
          aria-label="Filter"
          placeholder="Search"
          aria-activedescendant={`menu-item-${current}`}
          onInput={({ currentTarget }) => {
            setText(currentTarget.value);
            setCurrent(0);
          }}
        />
      )}
      <div role="menu" tabIndex={-1} aria-activedescendant={`menu-item-${current}`}>
        {shown.map((item, at) => (
          <Fragment key={at}>
            {item.divided && at > 0 && <hr />}
            <Entry item={item} at={at} current={at === current} point={setCurrent} />
          </Fragment>
        ))}
      </div>
      {found?.length === 0 && <p class="empty">Nothing matches.</p>}
      {searches && shown.some(({ hint }) => hint) && (
        <p class="menu-hint">{shown[current]?.hint}</p>
      )}
    </div>
  );
}

interface EntryProps {
  item: MenuItem;
  at: number;
  current: boolean;
  point(at: number): void;
}

function Entry({ item, at, current, point }: EntryProps): JSX.Element {
  return (
    <button
      id={`menu-item-${at}`}
      type="button"
      role="menuitem"
      aria-label={item.label}
      title={item.hint}
      tabIndex={-1}
      disabled={item.disabled}
      data-current={current}
      onPointerMove={() => point(at)}
      // Safari does not focus a clicked button, which would close the menu too soon.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => pick(item)}
    >
      {item.icon && <Icon name={item.icon} />}
      <span class="clip">{item.label}</span>
      {item.detail && <small class="clip muted">{item.detail}</small>}
    </button>
  );
}
