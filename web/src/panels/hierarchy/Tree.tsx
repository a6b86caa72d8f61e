// A virtual list: only the rows in view are in the page.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isSpawned } from "../../lib/guids";
import { SPAWNED } from "../../state/branches";
import { connection } from "../../state/connection";
import { reveal, showLines } from "../../state/hierarchy";
import { reportRead } from "../../state/notices";
import { openPrefab } from "../../state/prefabs";
import { info } from "../../state/scene";
import { MATCHES_MAX, matches, showMatches } from "../../state/search";
import { ownerOf, select } from "../../state/selection";
import { openMenu } from "../../ui/Menu";
import { backgroundItems, rowItems } from "./actions";
import { current, listed, listedCount, navigate, placeOf, ROW_PIXELS, renaming } from "./listing";
import { canDrop, dropAtRoot } from "./reparent";
import { TreeRow } from "./TreeRow";

const SPARE_ROWS = 8;

export function Tree(): JSX.Element {
  const tree = useRef<HTMLDivElement>(null);
  const searched = matches.value?.query;
  const [scrolled, setScrolled] = useState({ searched, top: 0 });
  // Another list starts at its top, or a search would fetch as far as the tree had been scrolled.
  const top = scrolled.searched === searched ? scrolled.top : 0;
  const [height, setHeight] = useState(0);
  const first = Math.max(0, Math.floor(top / ROW_PIXELS) - SPARE_ROWS);
  const count = Math.ceil(height / ROW_PIXELS) + 2 * SPARE_ROWS;
  const id = current.value;
  const connected = connection.value === "connected";

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setHeight(tree.current?.clientHeight ?? 0));
    if (tree.current) observer.observe(tree.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => tree.current?.scrollTo(0, 0), [searched]);
  useEffect(() => {
    if (searched === undefined) showLines(first, count);
    else showMatches(first + count);
  }, [first, count, searched]);
  useLayoutEffect(() => {
    if (id !== null && connected && tree.current) scrollTo(tree.current, id).catch(reportRead);
  }, [id, searched === undefined, connected, openPrefab.value, renaming.value]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== tree.current || event.ctrlKey || event.metaKey || event.altKey) return;
    const asksForMenu = event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey);
    if (asksForMenu) openRowMenu(id);
    if (asksForMenu || navigate(event, Math.floor(height / ROW_PIXELS))) event.preventDefault();
  };

  return (
    <div
      ref={tree}
      class="tree"
      role="tree"
      aria-label="Objects"
      aria-multiselectable="true"
      aria-activedescendant={id === null ? undefined : `row-${id}`}
      tabIndex={0}
      onScroll={({ currentTarget }) => setScrolled({ searched, top: currentTarget.scrollTop })}
      onKeyDown={onKeyDown}
      onClick={({ target }) => target === tree.current && select(null)}
      onContextMenu={(event) => openMenu(event, backgroundItems())}
      onDragOver={(event) => canDrop(event) && event.preventDefault()}
      onDrop={dropAtRoot}
    >
      <div class="tree-rows" style={{ height: `${listedCount.value * ROW_PIXELS}px` }}>
        {listed(first, count).map(
          (line, offset) =>
            line.row && (
              <TreeRow key={line.row.id} line={line} row={line.row} place={first + offset} />
            ),
        )}
      </div>
      <Footnote />
    </div>
  );
}

function openRowMenu(id: string | null): void {
  const element = document.getElementById(`row-${id}`);
  const row = element && id !== SPAWNED ? listed(placeOf(id), 1)[0]?.row : undefined;
  if (element && row) openMenu(element, rowItems(row, element));
}

function Footnote(): JSX.Element | null {
  const found = matches.value;
  if (found && found.cursor !== null && found.rows.length >= MATCHES_MAX) {
    return <p class="empty">There are more. Type more to narrow it down.</p>;
  }
  if (found?.rows.length === 0) return <p class="empty">Nothing matches.</p>;
  if (info.value?.objects !== 0 || listedCount.value > 0) return null;
  return (
    <p class="empty">The scene is empty. Create an object, or drag a prefab in from Project.</p>
  );
}

async function scrollTo(tree: HTMLElement, id: string): Promise<void> {
  // Decided at once for a row in view: by the next frame, the user may have scrolled on.
  const offset = placeOf(id) * ROW_PIXELS - tree.scrollTop;
  if (offset >= 0 && offset + ROW_PIXELS <= tree.clientHeight) return;
  if (placeOf(id) < 0 && matches.value === null && !isSpawned(id)) await reveal(ownerOf(id));
  await new Promise(requestAnimationFrame); // The list must have its new height.
  const top = placeOf(placeOf(id) < 0 ? ownerOf(id) : id) * ROW_PIXELS;
  if (top < 0 || current.value !== id) return;
  const far = Math.abs(top - tree.scrollTop) > 2 * tree.clientHeight;
  const nearest = Math.min(top, Math.max(tree.scrollTop, top + ROW_PIXELS - tree.clientHeight));
  tree.scrollTop = far ? top - tree.clientHeight / 2 : nearest;
}
