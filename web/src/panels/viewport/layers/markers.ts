// Badges that make lights, cameras and emitters visible, and pickable.
import type { Components } from "@livelink/client";
import {
  CanvasTexture,
  Group,
  type Raycaster,
  Sprite,
  SpriteMaterial,
  SRGBColorSpace,
  Vector2,
  Vector3,
} from "three";
import { riddenCamera } from "../../../state/tools";
import { ICONS } from "../../../ui/icons";
import type { Hit, Layer, View } from "./layer";

const MARKERS_MAX = 200;
const MARKER_PIXELS = 26;

type MarkerKind = "light" | "camera" | "emitter";

export class Markers extends Group implements Layer {
  readonly #sprites = new Map<string, Sprite>();
  readonly #materials = {
    light: badge("light", "#ffd98a"),
    camera: badge("camera", "#b9d4ff"),
    emitter: badge("emitter", "#ffb3d1"),
  };

  put(guid: string, look: Components, pose: Float32Array): void {
    const kind = markerFor(look);
    let sprite = this.#sprites.get(guid);
    if (!kind) {
      this.drop(guid);
      return;
    }
    if (!sprite) {
      if (this.#sprites.size >= MARKERS_MAX) return;
      sprite = new Sprite();
      sprite.renderOrder = 1;
      this.#sprites.set(guid, sprite);
      this.add(sprite);
    }
    sprite.material = this.#materials[kind];
    sprite.position.fromArray(pose, 12);
  }

  drop(guid: string): void {
    this.#sprites.get(guid)?.removeFromParent();
    this.#sprites.delete(guid);
  }

  update({ camera, size }: View): void {
    this.visible = riddenCamera.peek() === null;
    const scale = (2 * MARKER_PIXELS) / size.y / (camera.projectionMatrix.elements[5] ?? 1);
    for (const sprite of this.#sprites.values()) {
      sprite.scale.setScalar(scale);
      sprite.visible = sprite.position.distanceTo(camera.position) > camera.near * 2;
    }
  }

  /** A marker is drawn over everything, so it is picked first. */
  pick({ ray }: Raycaster, { camera, size, distance }: View): Hit[] {
    const pointer = ray.at(distance, new Vector3()).project(camera);
    return [...this.#sprites].flatMap(([guid, sprite]) => {
      const { x, y, z } = sprite.position.clone().project(camera);
      const pixels = new Vector2(x - pointer.x, y - pointer.y).multiply(size).length() / 2;
      const near = this.visible && sprite.visible && Math.abs(z) < 1 && pixels <= MARKER_PIXELS / 2;
      return near ? { guid, distance: pixels - MARKER_PIXELS } : [];
    });
  }
}

function markerFor({
  Light,
  Camera,
  RenderMesh,
  ParticleEmitter,
}: Components): MarkerKind | undefined {
  if (Light) return "light";
  if (Camera) return "camera";
  // The mesh of an emitter or a viewer is enough to click on.
  if (RenderMesh) return undefined;
  return ParticleEmitter ? "emitter" : "camera";
}

function badge(kind: MarkerKind, color: string): SpriteMaterial {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
  const context = canvas.getContext("2d");
  if (context) {
    context.fillStyle = "#14171dcc";
    context.arc(32, 32, 31, 0, 2 * Math.PI);
    context.fill();
    context.setTransform(2.75, 0, 0, 2.75, 10, 10);
    Object.assign(context, { strokeStyle: color, lineWidth: 1.5, lineCap: "round" });
    context.stroke(new Path2D(ICONS[kind]));
  }
  const map = new CanvasTexture(canvas);
  map.colorSpace = SRGBColorSpace;
  return new SpriteMaterial({
    map,
    sizeAttenuation: false,
    depthTest: false,
    toneMapped: false,
    fog: false,
  });
}
