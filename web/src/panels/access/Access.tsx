import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { readOnly, refusal, session, signIn, signOut } from "../../state/access";
import { attempt } from "../../state/notices";
import { Dialog } from "../../ui/Dialog";
import { Icon } from "../../ui/Icon";
import { Alert } from "../common/parts";
import "./access.css";

/** Stands in for the whole inspector, which would have nothing to show. */
export function SignedOut(): JSX.Element {
  return (
    <main class="signed-out">
      <section aria-label="Sign in">
        <h1>
          <img src="icon.svg" alt="" width={22} height={22} /> Not signed in
        </h1>
        <p class="muted">
          This livelink server needs a token. Open the link that it printed, or paste the link or
          the token here.
        </p>
        <TokenForm />
      </section>
    </main>
  );
}

export function ReadOnlyBadge(): JSX.Element {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <button
        type="button"
        class="button read-only"
        title="Sign in to edit"
        onClick={() => setAsking(true)}
      >
        <Icon name="eye" /> Read-only
      </button>
      {asking && (
        <Dialog title="Sign in to edit" onClose={() => setAsking(false)}>
          <p class="muted">
            Your token lets you look, but not edit, save or control play. Those need the server's
            other token.
          </p>
          <TokenForm />
        </Dialog>
      )}
    </>
  );
}

/** Switches off the controls inside it for those who may only read. */
export function Editable({ children }: { children: ComponentChildren }): JSX.Element {
  if (!readOnly.value) return <>{children}</>;
  return (
    <fieldset class="locked" disabled>
      {children}
    </fieldset>
  );
}

export function SignOut(): JSX.Element | null {
  if (!session.value.signedIn) return null;
  return (
    <button type="button" class="sign-out" onClick={() => attempt("sign out", signOut())}>
      Sign out
    </button>
  );
}

function TokenForm(): JSX.Element {
  const [given, setGiven] = useState("");
  const submit = (event: Event): void => {
    event.preventDefault();
    void signIn(given);
  };
  return (
    <form class="token-form" onSubmit={submit}>
      <input
        type="password"
        aria-label="Token"
        placeholder="Link or token"
        autocomplete="off"
        required
        value={given}
        onInput={({ currentTarget }) => setGiven(currentTarget.value)}
      />
      <button type="submit" class="button primary">
        Sign in
      </button>
      <Alert reason={refusal.value} />
    </form>
  );
}
