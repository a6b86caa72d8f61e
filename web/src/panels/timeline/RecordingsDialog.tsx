import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../lib/text";
import { spellBytes } from "../../lib/units";
import {
  listRecordings,
  openRecording,
  type Recording,
  saveRecentPast,
} from "../../state/recordings";
import { assetUrl } from "../../state/scene";
import { replaying } from "../../state/timeline";
import { Dialog } from "../../ui/Dialog";
import { IconButton } from "../../ui/Icon";
import { Alert, Unread } from "../common/parts";
import { useRead } from "../common/use-read";

const DATE_STYLE = { dateStyle: "medium", timeStyle: "short" } as const;

async function download({ path }: Recording): Promise<void> {
  const link = document.createElement("a");
  link.href = await assetUrl(path);
  link.download = path.split("/").pop() ?? "";
  link.click();
}

export function RecordingsDialog({ onClose }: { onClose(): void }): JSX.Element {
  const reading = useRead(listRecordings, { manual: true, everyMs: 2000 });
  const [refusal, setRefusal] = useState<string | null>(null);
  const picker = useRef<HTMLInputElement>(null);
  const run = (what: string, work: Promise<void>, done?: () => void): void => {
    setRefusal(null);
    work.then(done, (error) => setRefusal(`Could not ${what}: ${messageOf(error)}`));
  };
  const open = (from: Recording | File): void => run("open it", openRecording(from), onClose);

  return (
    <Dialog title="Recordings" wide onClose={onClose}>
      <p class="muted dialog-lead">
        A recording plays for everyone who is here. The live session waits, with nothing lost.
      </p>
      <div class="dialog-list">
        {!reading.value && <Unread reading={reading} />}
        {reading.value?.length === 0 && <p class="empty">Nothing has been recorded yet.</p>}
        <table class="listing">
          <tbody>
            {reading.value?.map((recording) => (
              <tr key={recording.path}>
                <td>{recording.path.replace(/^recordings\//, "")}</td>
                <td class="amount muted">
                  {new Date(recording.modified).toLocaleString(undefined, DATE_STYLE)}
                </td>
                <td class="amount muted">{spellBytes(recording.bytes)}</td>
                <td class="amount">
                  <div class="row-actions">
                    <IconButton
                      icon="download"
                      label="Download"
                      onClick={() => run("download it", download(recording))}
                    />
                    <button type="button" class="button" onClick={() => open(recording)}>
                      Open
                    </button>
                  </div>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Alert reason={refusal} />
      <footer>
        <button
          type="button"
          class="button"
          title="Write what the timeline holds as a recording"
          disabled={replaying.value}
          onClick={() => run("save it", saveRecentPast(), reading.refresh)}
        >
          Save the recent past
        </button>
        <button type="button" class="button" onClick={() => picker.current?.click()}>
          Open from this computer…
        </button>
        <input
          ref={picker}
          type="file"
          accept=".jsonl"
          hidden
          onChange={({ currentTarget }) => {
            if (currentTarget.files?.[0]) open(currentTarget.files[0]);
            currentTarget.value = "";
          }}
        />
      </footer>
    </Dialog>
  );
}
