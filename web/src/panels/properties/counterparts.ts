// Where an authored field's value ends up in the live entity.
import type { Components, Json } from "@livelink/client";
import { memberOf } from "./widgets/containers";

const TRANSFORM_PARTS: Record<string, string> = {
  position: "Translation",
  rotation: "Rotation",
  scale: "NonUniformScale",
};

/** The runtime components that stand for an authored one. */
export function counterparts(key: string): string[] {
  if (key === "Transform") return Object.values(TRANSFORM_PARTS);
  return [key === "MeshRenderer" ? "RenderMesh" : key];
}

export function liveValue(entity: Components, key: string, field: string): Json | undefined {
  if (key !== "Transform") return memberOf(entity[counterparts(key)[0] ?? key], field);
  const value = entity[TRANSFORM_PARTS[field] ?? ""]?.value;
  return value ?? (field === "scale" ? [1, 1, 1] : undefined);
}
