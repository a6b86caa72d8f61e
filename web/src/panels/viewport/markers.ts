// Badges that make lights, cameras and emitters visible, and pickable.
import {
  CanvasTexture,
  Group,
  type PerspectiveCamera,
  Sprite,
  SpriteMaterial,
  SRGBColorSpace,
  Vector2,
} from "three";
import { ICONS } from "../../ui/icons";

const MARKERS_MAX = 200;
const MARKER_PIXELS = 26;

export type MarkerKind = "light" | "camera" | "emitter";

export class Markers extends Group {
  readonly #sprites = new Map<string, Sprite>();
  readonly #materials = {
    light: badge("light", "#ffd98a"),
    camera: badge("camera", "#b9d4ff"),
    emitter: badge("emitter", "#ffb3d1"),
  };

  sync(guid: string, kind: MarkerKind | undefined, pose: Float32Array | undefined): void {
    let sprite = this.#sprites.get(guid);
    if (!kind || !pose) {
      sprite?.removeFromParent();
      this.#sprites.delete(guid);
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

  update(camera: PerspectiveCamera, size: Vector2): void {
    const scale = (2 * MARKER_PIXELS) / size.y / (camera.projectionMatrix.elements[5] ?? 1);
    for (const sprite of this.#sprites.values()) {
      sprite.scale.setScalar(scale);
      sprite.visible = sprite.position.distanceTo(camera.position) > camera.near * 2;
    }
  }

  /** `point` runs from -1 to 1 across a view of `size` pixels. */
  pick(point: Vector2, camera: PerspectiveCamera, size: Vector2): string | undefined {
    for (const [guid, sprite] of this.#sprites) {
      const { x, y, z } = sprite.position.clone().project(camera);
      const pixels = new Vector2(x, y).sub(point).multiply(size).length() / 2;
      if (sprite.visible && Math.abs(z) < 1 && pixels <= MARKER_PIXELS / 2) return guid;
    }
    return undefined;
  }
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
  return new SpriteMaterial({ map, sizeAttenuation: false, depthTest: false, toneMapped: false });
}
