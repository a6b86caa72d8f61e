// A copy of the live world, as a Map of entities by GUID.
import assert from "node:assert/strict";

/** Applies the world.changed messages that have arrived, and drops the other notifications. */
export function catchUp(client, mirror) {
  for (const { method, params } of client.notifications.splice(0)) {
    if (method !== "world.changed") continue;
    for (const entity of params.created) mirror.set(entity.guid, entity);
    for (const guid of params.destroyed) assert.ok(mirror.delete(guid));
    for (const { guid, name, components, removed } of params.updated) {
      const entity = mirror.get(guid);
      entity.name = name ?? entity.name;
      Object.assign(entity.components, components);
      for (const type of removed) delete entity.components[type];
    }
  }
  return mirror;
}

export async function snapshot(server, filter) {
  const { entities } = await server.call("world.query", filter);
  return new Map(entities.map((entity) => [entity.guid, entity]));
}
