// Which widget edits which type of field. A new type needs one line here.
import type { FieldType } from "@livelink/client";
import type { JSX } from "preact";
import { ColorWidget } from "./color";
import { ListWidget, StructWidget } from "./containers";
import { MatrixWidget, NumberWidget, RotationWidget, VectorWidget } from "./numbers";
import { EntityWidget, FileWidget } from "./references";
import { BoolWidget, EnumWidget, JsonWidget, StringWidget } from "./simple";
import type { Widget, WidgetProps } from "./widget";

const WIDGETS: Record<FieldType, Widget> = {
  bool: BoolWidget,
  i16: NumberWidget,
  i32: NumberWidget,
  u32: NumberWidget,
  i64: NumberWidget,
  u64: NumberWidget,
  f32: NumberWidget,
  f64: NumberWidget,
  vec2: VectorWidget,
  vec3: VectorWidget,
  vec4: VectorWidget,
  quat: RotationWidget,
  mat4: MatrixWidget,
  rotation: RotationWidget,
  color: ColorWidget,
  string: StringWidget,
  blob: StringWidget,
  json: JsonWidget,
  enum: EnumWidget,
  entity: EntityWidget,
  prefab: FileWidget,
  asset: FileWidget,
  list: (props) => <ListWidget {...props} Item={FieldWidget} />,
  struct: (props) => <StructWidget {...props} Item={FieldWidget} />,
};

export function FieldWidget(props: WidgetProps): JSX.Element {
  // A newer server may have types that this page does not know.
  const Chosen = WIDGETS[props.field.type] ?? JsonWidget;
  return <Chosen {...props} />;
}
