// The systems that run on each tick, and changing which run, in what order and how.
import type { DescribedMethods, JsonObject } from "@livelink/client";
import { author, client } from "./connection";

export type Systems = DescribedMethods["systems.list"][1];
export type System = Systems["systems"][number];
export type Action = System["actions"][number];

export function readSystems(): Promise<Systems> {
  return client.call("systems.list", {});
}

export function switchSystem({ name }: System, enabled: boolean): Promise<unknown> {
  const label = `Switch ${name} ${enabled ? "on" : "off"}`;
  return client.call("systems.edit", { system: name, enabled, author, label });
}

export function tuneSystem(
  { name }: System,
  settings: JsonObject,
  gesture?: string,
): Promise<unknown> {
  return client.call("systems.edit", {
    system: name,
    settings,
    author,
    gesture,
    label: `Tune ${name}`,
  });
}

/** Makes two neighbours in the running order change places. */
export function swapSystems(all: System[], first: System, second: System): Promise<unknown> {
  const order = all.map((one) => (one === first ? second : one === second ? first : one).name);
  const label = `Run ${second.name} before ${first.name}`;
  return client.call("systems.edit", { order, author, label });
}

export function runAction({ method, readOnly }: Action, params: JsonObject): Promise<unknown> {
  // Modules add these methods, so no type names them.
  const call = client.call.bind(client) as (method: string, params: object) => Promise<unknown>;
  return call(method, readOnly ? params : { ...params, author });
}
