import { computed, effect, signal } from "@preact/signals";
import { preference } from "./preferences";

export type Theme = "light" | "dark";

const systemQuery = matchMedia("(prefers-color-scheme: light)");
const systemIsLight = signal(systemQuery.matches);
systemQuery.addEventListener("change", ({ matches }) => {
  systemIsLight.value = matches;
});

export const themeChoice = preference<Theme | "system">("theme", "system");
export const theme = computed<Theme>(() => {
  if (themeChoice.value === "system") return systemIsLight.value ? "light" : "dark";
  return themeChoice.value;
});

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

/** A colour of theme.css, such as `accent`, for a canvas. An effect that reads it follows the theme. */
export function themeColor(token: string): string {
  document.documentElement.dataset.theme = theme.value;
  return getComputedStyle(document.documentElement).getPropertyValue(`--${token}`).trim();
}
