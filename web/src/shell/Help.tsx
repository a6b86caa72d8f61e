import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { theme, themeChoice } from "../state/theme";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { addShortcuts, shortcutGroups } from "../ui/shortcuts";

const THEME_NAMES = { system: "As the system", light: "Light", dark: "Dark" };

const listing = signal(false);
const list = (shown: boolean) => (): void => {
  listing.value = shown;
};

addShortcuts("Page", [{ keys: ["?"], does: "List the shortcuts", run: list(true) }]);

/** The theme's menu and the list of shortcuts. */
export function Help(): JSX.Element {
  const themes = (["system", "light", "dark"] as const).map((choice) => ({
    label: THEME_NAMES[choice],
    detail: choice === themeChoice.value ? "✓" : undefined,
    choose: () => {
      themeChoice.value = choice;
    },
  }));
  return (
    <div class="help">
      <Menu icon="theme" label={`Theme: ${theme.value}`} items={themes} />
      <IconButton icon="help" label="Shortcuts (?)" onClick={list(true)} />
      {listing.value && <ShortcutList />}
    </div>
  );
}

function ShortcutList(): JSX.Element {
  return (
    <Dialog title="Shortcuts" wide onClose={list(false)}>
      <div class="shortcuts">
        {[...shortcutGroups].map(([group, shortcuts]) => (
          <section key={group}>
            <h3>{group}</h3>
            {shortcuts.map(({ keys, does }) => (
              <p key={does}>
                <span>{does}</span>
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
