// A virtual list: only the rows in view are in the page.
import { ErrorCode } from "@livelink/client";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { isSpawned, prefabFileOf } from "../../lib/guids";
import { reveal, showLines } from "../../state/hierarchy";
import { hasCode, reportRead } from "../../state/notices";
import { info } from "../../state/scene";
import { matches } from "../../state/search";
import { selected } from "../../state/selection";
import { listed, listedCount, navigate, placeOf, ROW_PIXELS } from "./listing";
import { dragged, dropAtRoot } from "./reparent";
import { TreeRow } from "./TreeRow";

const SPARE_ROWS = 8;

export function Tree(): JSX.Element {
  const tree = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [height, setHeight] = useState(0);
  const first = Math.max(0, Math.floor(top / ROW_PIXELS) - SPARE_ROWS);
  const count = Math.ceil(height / ROW_PIXELS) + 2 * SPARE_ROWS;
  const id = selected.value;
  const searching = matches.value !== null;

  useEffect(() => {
    const observer = new ResizeObserver(() => setHeight(tree.current?.clientHeight ?? 0));
    if (tree.current) observer.observe(tree.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (!searching) showLines(first, count);
  }, [first, count, searching]);
  useEffect(() => {
    if (id === null || isSpawned(id) || prefabFileOf(id) !== undefined) return;
    if (tree.current) void scrollTo(tree.current, id);
  }, [id, searching]);

  return (
    <div
      ref={tree}
      class="tree"
      role="tree"
      aria-label="Objects"
      aria-activedescendant={id === null ? undefined : `row-${id}`}
      tabIndex={0}
      onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
      onKeyDown={(event) => {
        if (event.target === tree.current && navigate(event.key)) event.preventDefault();
      }}
      onDragOver={(event) => dragged.value !== null && event.preventDefault()}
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

function Footnote(): JSX.Element | null {
  const found = matches.value;
  if (found?.more) return <p class="empty">There may be more. Type more to narrow it down.</p>;
  if (found?.rows.length === 0) return <p class="empty">Nothing matches.</p>;
  if (info.value?.objects === 0) return <p class="empty">The scene is empty.</p>;
  return null;
}

async function scrollTo(tree: HTMLElement, id: string): Promise<void> {
  try {
    if (placeOf(id) < 0 && matches.value === null) await reveal(id);
  } catch (error) {
    if (!hasCode(error, ErrorCode.notFound)) reportRead(error);
  }
  await new Promise(requestAnimationFrame); // The list must have its new height.
  const top = placeOf(id) * ROW_PIXELS;
  if (top < 0 || selected.value !== id) return;
  tree.scrollTop = Math.min(top, Math.max(tree.scrollTop, top + ROW_PIXELS - tree.clientHeight));
}
