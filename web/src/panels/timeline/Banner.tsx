import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../lib/text";
import { leftovers } from "../../state/leftovers";
import { branch, goBack, replaying, source, waiting } from "../../state/timeline";
import { Icon, IconButton } from "../../ui/Icon";
import { KeepDialog } from "./KeepDialog";

const SOURCES = {
  past: "Looking back",
  recording: "Playing a recording",
  branch: "In a branch of a recording",
};

/** Says when the world is not the live one, and otherwise what Stop has left on offer. */
export function Banner(): JSX.Element | null {
  if (source.value === "live") return <Offer />;
  return (
    <div class="banner" role="status" aria-label="Playback">
      <b class="clip">{SOURCES[source.value]}</b>
      {replaying.value ? (
        <button
          type="button"
          class="button"
          title={
            source.value === "past"
              ? "Rewind the session to here. Later edits are taken back, in one step of undo."
              : "Edit and play on from this moment of the recording."
          }
          onClick={branch}
        >
          <Icon name="branch" /> Branch from here
        </button>
      ) : null}
      {waiting.value > 0 && (
        <button type="button" class="button primary" onClick={goBack}>
          {!replaying.value ? "Discard the branch" : waiting.value > 1 ? "Back" : "Back to live"}
        </button>
      )}
      {!replaying.value && <Offer />}
    </div>
  );
}

function Offer(): JSX.Element | null {
  const [reviewing, setReviewing] = useState(false);
  const offer = leftovers.value;
  if (!offer) return null;
  const dismiss = (): void => {
    leftovers.value = null;
  };
  return (
    <div class="banner" role="status" aria-label="Values from play">
      <span class="clip">Play had changed {plural(offer.values.length, "value")}</span>
      <button type="button" class="button primary" onClick={() => setReviewing(true)}>
        Keep some…
      </button>
      <IconButton icon="close" label="Let them go" onClick={dismiss} />
      {reviewing && <KeepDialog {...offer} onClose={() => setReviewing(false)} />}
    </div>
  );
}
