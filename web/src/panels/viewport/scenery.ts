// What is drawn of the live world, kept in step with it. How entities look arrives as JSON, only
// when that changes; where they are arrives in binary frames.
import { type Components, PoseMirror, WorldMirror } from "@livelink/client";
import { Group } from "three";
import { client } from "../../state/connection";
import { reportRead } from "../../state/notices";
import { assetUrl } from "../../state/scene";
import { Instances, type RenderMesh } from "./instances";
import { type LightData, Lighting } from "./lighting";
import { type MarkerKind, Markers } from "./markers";
import { MeshLibrary } from "./meshes";
import { type EmitterData, Particles } from "./particles";

const DRAWN_TYPES = ["RenderMesh", "Light", "Camera", "ParticleEmitter"];
/** A hidden tab draws nothing, so its changes are taken in once there are this many. */
const PENDING_MAX = 200_000;

export class Scenery extends Group {
  readonly instances: Instances;
  readonly lighting = new Lighting();
  readonly markers = new Markers();
  readonly particles = new Particles();
  readonly #looks: WorldMirror;
  readonly #poses: PoseMirror;
  readonly #pending = new Set<string>();
  readonly #arrived: () => void;

  /** `changed` asks for a frame. `arrived` tells that something came or went, or a mesh loaded. */
  constructor(changed: () => void, arrived: () => void) {
    super();
    this.#arrived = arrived;
    this.instances = new Instances(new MeshLibrary(assetUrl), () => {
      arrived();
      changed();
    });
    this.add(this.instances, this.lighting, this.markers, this.particles);

    const note = (guids: string[]): void => {
      for (const guid of guids) this.#pending.add(guid);
      if (this.#pending.size > PENDING_MAX) this.catchUp();
      if (guids.length > 0) changed();
    };
    const filter = { any: DRAWN_TYPES, components: DRAWN_TYPES };
    this.#looks = new WorldMirror(client, filter, note, reportRead);
    this.#poses = new PoseMirror(client, {}, note, reportRead);
  }

  poseOf(guid: string): Float32Array | undefined {
    return this.#poses.poses.get(guid);
  }

  /** The scene's first camera. An orthographic one has no `fov`. */
  camera(): { pose: Float32Array; fov: number | undefined } | undefined {
    for (const { guid, components } of this.#looks.entities.values()) {
      const pose = components.Camera && this.poseOf(guid);
      if (!pose) continue;
      const { projection, fov } = components.Camera as { projection: string; fov: number };
      return { pose, fov: projection === "perspective" ? fov : undefined };
    }
    return undefined;
  }

  /** Takes in what has changed: once for each frame drawn, however many the server sent. */
  catchUp(): void {
    const count = (): number => this.instances.size + this.markers.children.length;
    const before = count();
    for (const guid of this.#pending) {
      const look = this.#looks.entities.get(guid)?.components ?? {};
      const pose = this.poseOf(guid);
      this.instances.sync(guid, look.RenderMesh as RenderMesh | undefined, pose);
      this.lighting.sync(guid, look.Light as LightData | undefined, pose);
      this.particles.sync(guid, look.ParticleEmitter as EmitterData | undefined, pose);
      this.markers.sync(guid, markerFor(look), pose);
    }
    this.#pending.clear();
    this.instances.update();
    if (count() !== before) this.#arrived();
  }
}

function markerFor({
  Light,
  Camera,
  ParticleEmitter,
  RenderMesh,
}: Components): MarkerKind | undefined {
  if (Light) return "light";
  if (Camera) return "camera";
  // A mesh is enough to click on.
  return ParticleEmitter && !RenderMesh ? "emitter" : undefined;
}
