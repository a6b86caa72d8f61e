/** Outlines on a 16 by 16 grid, as SVG path data. */
export const ICONS = {
  play: "M4.5 2.8v10.4L13 8z",
  pause: "M5.5 3v10M10.5 3v10",
  step: "M3.5 3.5v9L10 8zM12.5 3.5v9",
  stepBack: "M12.5 3.5v9L6 8zM3.5 3.5v9",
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
  subscene: "M2 2.5h12v11H2zM6 2.5v11M10 2.5v11M2 8h12",
  locked: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  unlocked: "M2.5 7.5h9v6h-9zM9 7.5V4.5a2.5 2.5 0 0 1 5 0V6",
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
  help: "M8 1.8a6.2 6.2 0 1 0 .01 0M6.2 6.4a1.8 1.8 0 1 1 2.7 1.5Q8 8.4 8 9.2M8 11.4v.1",
  theme: "M8 2a6 6 0 1 0 .01 0M8 2v12M8 5l4.5-1M8 8l5.8-1.3M8 11l5.8-1.3",
  more: "M3.5 7.6a.4.4 0 1 0 .01 0M8 7.6a.4.4 0 1 0 .01 0M12.5 7.6a.4.4 0 1 0 .01 0",
  down: "M4.5 6.5L8 10l3.5-3.5",
  up: "M4.5 9.5L8 6l3.5 3.5",
  check: "M3 8.5l3.2 3L13 4.5",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  record: "M8 4a4 4 0 1 0 .01 0",
  download: "M8 2.5V10M5 7.5l3 3 3-3M3 13.5h10",
  plot: "M2 2.5v11h12M4.5 10l2.5-4 2.5 2.5L13 4",
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
  bolt: "M9 1.8L3.5 9h4L7 14.2 12.5 7h-4z",
  branch: "M4.5 2.5v4q0 3 3 3H12M10 7l2.5 2.5L10 12",
  search: "M7 2.5a4.5 4.5 0 1 0 .01 0M10.3 10.3l3.2 3.2",
  arrow: "M3 8h9.5M9 4.5L12.5 8 9 11.5",
  filter: "M2.5 4.5h11M4.5 8h7M6.5 11.5h3",
  image: "M2.5 3h11v10h-11zM2.5 11L6 7.5l3 3L10.5 9l3 3M10.5 5.5v.1",
} as const;

export type IconName = keyof typeof ICONS;

export const FILE_ICONS = {
  prefab: "prefab",
  model: "mesh",
  image: "image",
  other: "file",
} as const;

const COMPONENT_ICONS: [string, IconName][] = [
  ["SubScene", "subscene"],
  ["Camera", "camera"],
  ["Light", "light"],
  ["MeshRenderer", "mesh"],
  ["SpriteRenderer", "image"],
  ["ParticleEmitter", "emitter"],
];

/** For an object with these components, if one of them tells what it is. */
export function iconFor(components: string[]): IconName | undefined {
  return COMPONENT_ICONS.find(([name]) => components.includes(name))?.[1];
}
