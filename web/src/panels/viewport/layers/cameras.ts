// The scene's cameras and viewers, which the viewport can look through. It draws nothing.
import { signal } from "@preact/signals";
import { Group } from "three";
import { coalesce } from "../../../lib/coalesce";
import { client } from "../../../state/connection";
import { reportRead } from "../../../state/notices";
import type { Layer } from "./layer";

const LISTED_MAX = 20;

export const sceneCameras = signal<{ guid: string; name: string }[]>([]);

export class Cameras extends Group implements Layer {
  readonly #guids = new Set<string>();

  put(guid: string): void {
    if (this.#guids.has(guid)) return;
    this.#guids.add(guid);
    this.#list().catch(reportRead);
  }

  drop(guid: string): void {
    this.#guids.delete(guid);
    this.#list().catch(reportRead);
  }

  update(): void {}

  readonly #list = coalesce(async () => {
    const guids = [...this.#guids].sort().slice(0, LISTED_MAX);
    const { entities } = await client.call("world.query", { entities: guids, components: [] });
    const names = new Map(entities.map(({ guid, name }) => [guid, name]));
    sceneCameras.value = guids.map((guid) => ({ guid, name: names.get(guid) ?? guid }));
  });
}
