import type { JSX } from "preact";

export interface Tab {
  title: string;
  /** A count or a word beside the title; nothing for 0 or "". */
  badge?: number | string | undefined;
}

interface TabsProps {
  label: string;
  tabs: Tab[];
  current: string | null;
  choose(title: string): void;
}

/** A row of tabs that takes one stop of the Tab key; the arrows move along it. */
export function Tabs({ label, tabs, current, choose }: TabsProps): JSX.Element {
  const stop = tabs.find(({ title }) => title === current) ?? tabs[0];
  const onKeyDown = (event: KeyboardEvent): void => {
    const tab = event.target as Element;
    const next = { ArrowLeft: tab.previousElementSibling, ArrowRight: tab.nextElementSibling }[
      event.key
    ];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
    next.click();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          key={tab.title}
          type="button"
          role="tab"
          aria-label={tab.title}
          aria-description={tab.badge ? String(tab.badge) : undefined}
          aria-selected={tab.title === current}
          tabIndex={tab === stop ? 0 : -1}
          onClick={() => choose(tab.title)}
        >
          {tab.title}
          {tab.badge ? <span class="badge">{tab.badge}</span> : null}
        </button>
      ))}
    </div>
  );
}
