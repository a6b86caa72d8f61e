// The authored value that a path into the selected entity comes from.
import type { Json } from "@livelink/client";
import { segmentsOf, spellPath, valueAt } from "../../lib/json-path";
import { pointer } from "../../lib/text";
import { authored } from "../../state/inspection";
import { types } from "../../state/scene";

/** A reported rotation is a quaternion, and has no twin among authored Euler angles. */
const SOURCES: [runtime: string, authoring: string][] = [
  ["/components/Translation/value", "/components/Transform/position"],
  ["/components/NonUniformScale/value", "/components/Transform/scale"],
  ["/components/RenderMesh", "/components/MeshRenderer"],
];

function authoringPath(path: string): string {
  const source = SOURCES.find(([runtime]) => `${path}/`.startsWith(`${runtime}/`));
  return source ? source[1] + path.slice(source[0].length) : path;
}

/** It reads signals. `value` is undefined where the object has no such field. */
export function authoredTwin(runtimePath: string): { label: string; value: Json | undefined } {
  const path = authoringPath(runtimePath);
  const [, component = "", field = "", ...rest] = segmentsOf(path);
  const present =
    component === "Transform" || valueAt(authored.value, pointer("components", component));
  const fallback = valueAt(types.value.get(component)?.fields, pointer(field, "default", ...rest));
  const written = valueAt(authored.value, path);
  return { label: spellPath(path), value: present && written === undefined ? fallback : written };
}
