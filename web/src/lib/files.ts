// File paths as text.

export type FileKind = "prefab" | "model" | "image" | "other";

export function kindOf(path: string): FileKind {
  if (/\.(scene\.json|prefab|unity)$/i.test(path)) return "prefab";
  if (/\.(gltf|glb)$/i.test(path)) return "model";
  return /\.(png|jpe?g|webp)$/i.test(path) ? "image" : "other";
}

/** `art/tank.scene.json` is `tank`. */
export function stemOf(path: string): string {
  return path.replace(/^.*\/|(\.scene)?\.\w+$/g, "");
}

/** How `folder` names `path`, both given from the project root. */
export function relativePath(folder: string, path: string): string {
  const from = folder.split("/").filter((name) => name !== "");
  const to = path.split("/");
  while (from.length > 0 && from[0] === to[0]) {
    from.shift();
    to.shift();
  }
  return [...from.map(() => ".."), ...to].join("/");
}
