// A file of the project, on its way from the Project panel to where it is dropped.

const MEDIA_TYPE = "application/x-livelink-asset";

export interface DraggedAsset {
  /** From the open scene's folder, as a scene names it. */
  path: string;
  /** A scene file and a glTF model can both be placed as a prefab. */
  kind: "prefab" | "model" | "other";
}

export function startAssetDrag(event: DragEvent, asset: DraggedAsset): void {
  event.dataTransfer?.setData(MEDIA_TYPE, JSON.stringify(asset));
}

/** For `dragover`, where the browser shows a drag's types but not its data. */
export function carriesAsset(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes(MEDIA_TYPE) ?? false;
}

export function droppedAsset(event: DragEvent): DraggedAsset | null {
  return JSON.parse(event.dataTransfer?.getData(MEDIA_TYPE) || "null");
}
