// Everything that is drawn of entities. A new kind of thing is a Layer, and a line here.
import { Cameras } from "./cameras";
import { Instances } from "./instances";
import type { Layer, LayerHost } from "./layer";
import { Lighting } from "./lighting";
import { Markers } from "./markers";
import { Merged } from "./merged";
import { Overlays } from "./overlays";
import { Particles } from "./particles";
import { Pool } from "./pool";
import { Sky } from "./sky";
import { Sprites } from "./sprites";

interface LayerKind {
  /** It is given the entities that have any of these runtime components, and none of `unless`. */
  types: string[];
  unless?: string[];
  /** What else it looks at. */
  reads?: string[];
  Layer: new (host: LayerHost) => Layer;
  /** Puts a switch for it in the Show menu. */
  title?: string;
}

export const LAYERS: LayerKind[] = [
  { types: ["RenderMesh"], reads: ["RenderGlow"], Layer: Instances },
  { types: ["MergedMesh"], Layer: Merged },
  { types: ["RenderSprite"], Layer: Sprites },
  { types: ["Environment"], Layer: Sky },
  { types: ["Light"], unless: ["PooledLight"], Layer: Lighting },
  { types: ["PooledLight"], reads: ["Light", "LitLight"], Layer: Pool },
  { types: ["ParticleEmitter"], Layer: Particles, title: "Particles" },
  { types: ["$overlay"], Layer: Overlays },
  { types: ["Camera", "Viewer"], unless: ["ToolCamera"], Layer: Cameras },
  {
    types: ["Light", "Camera", "Viewer", "ParticleEmitter"],
    unless: ["PooledLight", "ToolCamera"],
    Layer: Markers,
    title: "Markers",
  },
];

/** The components that make up a look. */
export const LOOK_TYPES = [
  ...new Set(
    LAYERS.flatMap(({ types, unless = [], reads = [] }) => [...types, ...unless, ...reads]),
  ),
].filter((type) => !type.startsWith("$"));
