// What a GUID's spelling says about it.

/** The prefab file that an object is in, as in `enemy.scene.json:gun`. */
export function prefabFileOf(guid: string): string | undefined {
  const colon = guid.lastIndexOf(":");
  return colon < 0 ? undefined : guid.slice(0, colon);
}

/** Made by the running game, so not in the scene. */
export function isSpawned(guid: string): boolean {
  return guid.startsWith("~") && prefabFileOf(guid) === undefined;
}

/** Part of a prefab instance, as in `e1/gun`. */
export function isMember(guid: string): boolean {
  return guid.slice(guid.lastIndexOf(":") + 1).includes("/");
}
