// A layer draws the entities that have certain components. To add one, see ./index.ts.
import type { Components } from "@livelink/client";
import type {
  Box3,
  BufferGeometry,
  Object3D,
  OrthographicCamera,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
} from "three";

/** The frame that is about to be drawn. */
export interface View {
  camera: PerspectiveCamera | OrthographicCamera;
  /** The point that the camera orbits, and how far from it the user seems to be. */
  focus: Vector3;
  distance: number;
  /** In CSS pixels. */
  size: Vector2;
  /** The world's time. */
  seconds: number;
  /** The scene has just been opened, or is still arriving. */
  first: boolean;
  /** The bounds of what the scene is about. It visits every entity. */
  subject(): Box3;
}

export interface Hit {
  guid: string;
  /** Along the ray; the least is picked first. */
  distance: number;
  /** Set where something can be put down. */
  surface?: boolean;
}

export interface LayerHost {
  scene: Scene;
  /** Asks for a frame. */
  changed(): void;
  /** Also tells that shapes have come or changed, as when a model has loaded. */
  reshaped(): void;
}

export interface Layer extends Object3D {
  /** An entity has come, moved or changed. A look that has not changed is the same object. */
  put(guid: string, look: Components, pose: Float32Array): void;
  drop(guid: string): void;
  update(view: View): void;

  /** Whatever is under the pointer. */
  pick?(raycaster: Raycaster, view: View): Hit[];
  /** An entity's triangles in its own space, by which it is outlined, framed and box-selected. */
  shapeOf?(guid: string): BufferGeometry[] | undefined;
  /** A file has changed; with no path, any may have. */
  reload?(path?: string): void;
  /** Its picture changes with the world's time. */
  readonly animated?: boolean;
  /** More shapes are on their way. */
  readonly loading?: boolean;
  /** The largest coordinate of each model that it has loaded, by the mesh's name. */
  readonly extents?: Record<string, number>;
  /** Shown as the canvas's `data-` attributes. */
  readonly figures?: Record<string, number>;
}
