import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../lib/text";
import { spellCount } from "../../lib/units";
import { client, inControl } from "../../state/connection";
import { unsaved } from "../../state/play";
import { info } from "../../state/scene";
import { source } from "../../state/timeline";
import { Sheet, Unread, type ViewProps } from "../common/parts";
import { useRead } from "../common/use-read";
import { ChangeLine } from "./ChangeLine";
import { DiscardDialog } from "./DiscardDialog";

const CHANGES_SHOWN_MAX = 200;
/** The game waits while a file is compared, so a larger scene is compared only when asked. */
const FOLLOWED_OBJECTS_MAX = 10_000;

export function Unsaved({ views }: ViewProps): JSX.Element {
  const [discarding, setDiscarding] = useState(false);
  const manual = (info.value?.objects ?? 0) > FOLLOWED_OBJECTS_MAX;
  const reading = useRead(() => client.call("scene.unsaved", { limit: CHANGES_SHOWN_MAX }), {
    key: String(unsaved.value),
    manual,
  });
  const { changes = [], total = 0 } = reading.value ?? {};
  const files = [...new Set(changes.map(({ file }) => file))];

  const bar = (
    <>
      {views}
      <span class="to-end muted">{total > 0 && plural(total, "difference")}</span>
      {manual && (
        <button type="button" class="button" onClick={reading.refresh}>
          Compare again
        </button>
      )}
      {unsaved.value && source.value === "live" && inControl.value && (
        <button type="button" class="button" onClick={() => setDiscarding(true)}>
          Discard…
        </button>
      )}
      {discarding && <DiscardDialog onClose={() => setDiscarding(false)} />}
    </>
  );
  return (
    <Sheet bar={bar}>
      {!reading.value && <Unread reading={reading} />}
      {reading.value && total === 0 && <p class="empty">The scene is as its files have it.</p>}
      {files.map((file) => (
        <section key={file} class="unsaved-file">
          <h3 class="clip">{file}</h3>
          <ul aria-label={`Unsaved in ${file}`}>
            {changes
              .filter((change) => change.file === file)
              .map((change, at) => (
                <ChangeLine key={at} change={change} />
              ))}
          </ul>
        </section>
      ))}
      {total > changes.length && (
        <p class="sheet-note">and {spellCount(total - changes.length)} more</p>
      )}
    </Sheet>
  );
}
