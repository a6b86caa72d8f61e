// Everything that is drawn of entities. A new kind of thing is a Layer, and a line here.
import { Instances } from "./instances";
import type { Layer, LayerHost } from "./layer";
import { Lighting } from "./lighting";
import { Markers } from "./markers";
import { Particles } from "./particles";
import { Sprites } from "./sprites";

interface LayerKind {
  /** It is given the entities that have any of these runtime components. */
  types: string[];
  Layer: new (host: LayerHost) => Layer;
  /** Puts a switch for it in the Show menu. */
  title?: string;
}

export const LAYERS: LayerKind[] = [
  { types: ["RenderMesh"], Layer: Instances },
  { types: ["RenderSprite"], Layer: Sprites },
  { types: ["Light"], Layer: Lighting },
  { types: ["ParticleEmitter"], Layer: Particles, title: "Particles" },
  { types: ["Light", "Camera", "ParticleEmitter"], Layer: Markers, title: "Markers" },
];
