// Objects on their way from the hierarchy to a new parent, or to a field that refers to one.

const MEDIA_TYPE = "application/x-livelink-objects";

export function startObjectDrag(event: DragEvent, ids: readonly string[]): void {
  event.dataTransfer?.setData(MEDIA_TYPE, JSON.stringify(ids));
}

export function carriesObjects(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes(MEDIA_TYPE) ?? false;
}

export function droppedObjects(event: DragEvent): string[] {
  return JSON.parse(event.dataTransfer?.getData(MEDIA_TYPE) || "[]");
}
