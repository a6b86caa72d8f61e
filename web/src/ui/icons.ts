/** Outlines on a 16 by 16 grid, as SVG path data. */
export const ICONS = {
  play: "M4.5 2.8v10.4L13 8z",
  pause: "M5.5 3v10M10.5 3v10",
  step: "M3.5 3.5v9L10 8zM12.5 3.5v9",
  stop: "M4 4h8v8H4z",
  plus: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.3 4.5l.6 9h6.2l.6-9",
  chevron: "M6.5 4.5L10 8l-3.5 3.5",
  eye: "M1.5 8Q8 0 14.5 8Q8 16 1.5 8zM8 6.5a1.5 1.5 0 1 0 .01 0",
  eyeShut: "M2 7q6 6 12 0M4 9l-1.2 2M8 10v2.5M12 9l1.2 2",
  warning: "M8 2.5l6 11H2zM8 6.5v3M8 11.5v.1",
  object: "M8 5a3 3 0 1 0 .01 0",
  group: "M2 4h4l1.5 1.5H14V13H2z",
  mesh: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6",
  light:
    "M8 5.5a2.5 2.5 0 1 0 .01 0M8 1.5V3M8 13v1.5M1.5 8H3M13 8h1.5M3.4 3.4l1 1M11.6 11.6l1 1M3.4 12.6l1-1M11.6 4.4l1-1",
  camera: "M2 4.5h8.5v7H2zM10.5 7L14 5v6l-3.5-2",
  emitter:
    "M8 14V9M6.3 14Q6 10 4 8.5M9.7 14q.3-4 2.3-5.5M8 6v-.5M8 2.5V2M3 5.5l-.3-.4M13 5.5l.3-.4",
  prefab: "M8 1.8L14.2 8 8 14.2 1.8 8zM8 5.6L10.4 8 8 10.4 5.6 8z",
  translate: "M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2",
  rotate: "M13.3 9.5A5.5 5.5 0 1 1 12.8 5.3M13.5 2v3.5H10",
  scale: "M2.5 9H7v4.5H2.5zM7 9l6.5-6.5M9.5 2.5h4v4",
  frame: "M2.5 5.5v-3h3M10.5 2.5h3v3M13.5 10.5v3h-3M5.5 13.5h-3v-3M8 7a1 1 0 1 0 .01 0",
} as const;

export type IconName = keyof typeof ICONS;
