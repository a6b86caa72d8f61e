import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { author, ownName } from "../../state/connection";
import { objectName } from "../../state/names";
import { colorOf, others, type Person, shownName } from "../../state/presence";
import { selectMany } from "../../state/selection";
import { Dialog } from "../../ui/Dialog";
import { openMenu } from "../../ui/Menu";

const SHOWN_MAX = 4;
/** The server takes 128 bytes, and a UTF-16 unit needs at most three. */
const NAME_LENGTH_MAX = 40;

function initials(name: string): string {
  const words = name.trim().split(/\s+/).slice(0, 2);
  return words.map((word) => [...word][0]?.toUpperCase() ?? "").join("");
}

function describeSelection({ selection }: Person): string {
  const last = selection.at(-1);
  if (last === undefined) return "nothing selected";
  return objectName(last) + (selection.length > 1 ? ` and ${selection.length - 1} more` : "");
}

/** Everyone who is here. Clicking someone selects what they have selected. */
export function People(): JSX.Element {
  const [naming, setNaming] = useState(false);
  const rest = others.value.slice(SHOWN_MAX);
  const items = (): Parameters<typeof openMenu>[1] =>
    rest.map((person) => ({
      label: person.name,
      detail: describeSelection(person),
      choose: () => selectMany(person.selection),
    }));
  return (
    <div class="people" role="toolbar" aria-label="People">
      {others.value.slice(0, SHOWN_MAX).map((person) => (
        <button
          key={person.person}
          type="button"
          title={`${person.name}: ${describeSelection(person)}`}
          aria-label={`${person.name}: ${describeSelection(person)}`}
          onClick={() => selectMany(person.selection)}
        >
          <i style={{ background: person.color }}>{initials(person.name)}</i>
          {others.value.length <= 2 && <span class="clip">{person.name}</span>}
        </button>
      ))}
      {rest.length > 0 && (
        <button
          type="button"
          aria-label="More people"
          onClick={({ currentTarget }) => openMenu(currentTarget, items())}
        >
          +{rest.length}
        </button>
      )}
      <button
        type="button"
        title={`Others see you as ${shownName.value}. Click to change that.`}
        aria-label="Change your name"
        onClick={() => setNaming(true)}
      >
        <i style={{ background: colorOf(author) }}>{initials(shownName.value)}</i>
      </button>
      {naming && <NameDialog onClose={() => setNaming(false)} />}
    </div>
  );
}

function NameDialog({ onClose }: { onClose(): void }): JSX.Element {
  const [name, setName] = useState(ownName.peek());
  const submit = (event: Event): void => {
    event.preventDefault();
    ownName.value = name.trim();
    onClose();
  };
  return (
    <Dialog title="What others call you" onClose={onClose}>
      <form onSubmit={submit}>
        <p class="muted">It stands beside your selection and your edits.</p>
        <input
          type="text"
          aria-label="Your name"
          maxLength={NAME_LENGTH_MAX}
          placeholder={shownName.value}
          value={name}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
        />
        <footer>
          <button type="submit" class="button primary">
            Done
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
