import type { Field, Json } from "@livelink/client";
import type { JSX } from "preact";
import { brief } from "../../lib/numbers";
import { nearestEuler, toQuaternion } from "../../lib/rotation";
import { filled } from "../../lib/values";
import { objectName } from "../../state/names";
import { EditPrefab } from "./PrefabNote";
import { toHex } from "./widgets/color";

const TEXT_CHARACTERS_MAX = 400;
const NUMBER_ROWS = new Set(["vec2", "vec3", "vec4", "quat", "rotation", "mat4"]);

interface LiveValueProps {
  field: Field | undefined;
  value: Json;
  authored?: Json | undefined;
  /** The game has changed it, so what is unlike `authored` is highlighted. */
  differs?: boolean;
}

export function LiveValue({
  field,
  value,
  authored = value,
  differs,
}: LiveValueProps): JSX.Element {
  if (field?.type === "prefab" && typeof value === "string") return <EditPrefab guid={value} />;
  if (field && NUMBER_ROWS.has(field.type)) {
    const [now, then] = comparable(
      field,
      filled(field, value) as number[],
      filled(field, authored) as number[],
    );
    return (
      <div class="live-numbers" data-count={Math.min(now.length, 4)}>
        {now.map((number, axis) => (
          <span
            key={axis}
            title={String(number)}
            class={differs && brief(number) !== brief(then[axis] ?? 0) ? "clip differs" : "clip"}
          >
            {brief(number)}
          </span>
        ))}
      </div>
    );
  }
  const hex = field?.type === "color" ? toHex(filled(field, value) as number[]) : undefined;
  const name =
    field?.type === "entity" && typeof value === "string" ? objectName(value) : undefined;
  const text = hex ?? name ?? describe(value).slice(0, TEXT_CHARACTERS_MAX);
  return (
    <div class={differs ? "clip differs" : "clip"} title={text}>
      {hex && <span class="swatch" style={{ background: hex }} />}
      {text}
    </div>
  );
}

/** Both values as they are shown: rotations in degrees, and a matrix row by row. */
function comparable(field: Field, live: number[], authored: number[]): [number[], number[]] {
  if (field.type === "mat4") {
    const rows = (matrix: number[]): number[] =>
      matrix.map((_, at) => matrix[(at % 4) * 4 + Math.floor(at / 4)] ?? 0);
    return [rows(live), rows(authored)];
  }
  if (field.type !== "rotation" && field.type !== "quat") return [live, authored];
  const then = authored.length === 3 ? authored : nearestEuler(toQuaternion(authored));
  return [nearestEuler(toQuaternion(live), then), then];
}

function describe(value: Json): string {
  if (value === null) return "none";
  if (typeof value === "number") {
    if (Number.isInteger(value)) return String(value);
    return Math.abs(value) < 1 ? String(Number(value.toPrecision(3))) : brief(value);
  }
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return `[${value.map(describe).join(", ")}]`;
  const members = Object.entries(value).map(([name, member]) => `${name}: ${describe(member)}`);
  return `{${members.join(", ")}}`;
}
