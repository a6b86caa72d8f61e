// The project's prefabs and assets, to drag into the viewport, the hierarchy or a field.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { copyText } from "../../state/clipboard";
import { client } from "../../state/connection";
import { attempt } from "../../state/notices";
import { placement, placePrefab } from "../../state/objects";
import { openPrefab } from "../../state/prefabs";
import { filesComplete, type ProjectFile, projectFiles, refreshFiles } from "../../state/project";
import { onScene } from "../../state/scene";
import { startAssetDrag } from "../../ui/asset-drag";
import { Icon, IconButton } from "../../ui/Icon";
import { FILE_ICONS } from "../../ui/icons";
import { type MenuItem, openMenu } from "../../ui/Menu";
import "./project.css";

const FILES_SHOWN_MAX = 300;
const KIND_ORDER = ["prefab", "model", "image", "other"];
/** The operations that make a prefab's file, or take that back. */
const FILE_OPS = ["makePrefab", "newPrefab", "put"];

export function Project(): JSX.Element {
  const [filter, setFilter] = useState("");
  useEffect(() => {
    void refreshFiles();
    addEventListener("focus", refreshFiles);
    const stop = onScene((event) => {
      if (event.kind !== "edited" || event.ops.some(({ op }) => FILE_OPS.includes(op)))
        void refreshFiles();
    });
    return () => {
      removeEventListener("focus", refreshFiles);
      stop();
    };
  }, []);

  const files = (projectFiles.value ?? [])
    .filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()))
    .sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind));
  return (
    <div class="project">
      <header>
        <input
          type="search"
          aria-label="Find a file"
          placeholder="Find a file"
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
        <IconButton icon="rotate" label="Look for new files" onClick={refreshFiles} />
        {files.length > 0 && (
          <span class="clip muted">Drag one into the viewport, the hierarchy or a field.</span>
        )}
      </header>
      <div class="project-files">
        {files.slice(0, FILES_SHOWN_MAX).map((file) => (
          <FileTile key={file.path} file={file} />
        ))}
      </div>
      <Footnote count={files.length} filtered={filter !== ""} />
    </div>
  );
}

function Footnote({ count, filtered }: { count: number; filtered: boolean }): JSX.Element | null {
  if (count > FILES_SHOWN_MAX) return <p class="empty">There are more. Type to narrow it down.</p>;
  if (!filesComplete.value) return <p class="empty">The project is too large to list in full.</p>;
  if (count > 0 || projectFiles.value === null) return null;
  if (filtered) return <p class="empty">Nothing matches.</p>;
  return (
    <p class="empty">
      No prefabs or assets yet. Right-click an object to make a prefab of it, or put a glTF model in
      the project’s folder.
    </p>
  );
}

function itemsFor({ path, kind }: ProjectFile): MenuItem[] {
  const disabled = kind !== "prefab" && kind !== "model";
  return [
    { label: "Place an instance", disabled, choose: () => place(path) },
    {
      label: "Open as the scene",
      disabled,
      choose: () => attempt("open it", client.call("scene.open", { path })),
    },
    { label: "Copy the path", divided: true, choose: () => copyText("the path", path) },
  ];
}

function place(path: string): void {
  const parent = openPrefab.peek();
  placePrefab(path, parent === null ? { position: placement.middleOfView() } : { parent });
}

function FileTile({ file }: { file: ProjectFile }): JSX.Element {
  const { path, kind } = file;
  const cut = path.lastIndexOf("/") + 1;
  return (
    <button
      type="button"
      class="project-file"
      aria-label={path}
      aria-haspopup="menu"
      title={path}
      data-kind={kind}
      draggable
      onDragStart={(event) =>
        startAssetDrag(event, { path, kind: kind === "image" ? "other" : kind })
      }
      // A click without a pointer is the keyboard's.
      onClick={(event) => event.detail === 0 && openMenu(event.currentTarget, itemsFor(file))}
      onDblClick={() => (kind === "prefab" || kind === "model") && place(path)}
      onContextMenu={(event) => openMenu(event, itemsFor(file))}
    >
      <Icon name={FILE_ICONS[kind]} />
      <span class="clip">{path.slice(cut).replace(/\.scene\.json$/, "")}</span>
      <span class="clip tag muted">{path.slice(0, cut)}</span>
    </button>
  );
}
