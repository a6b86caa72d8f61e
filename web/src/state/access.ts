// What the server lets this browser do. A token is traded for a cookie at once, and kept nowhere.
import { computed, signal } from "@preact/signals";

interface Session {
  access: "edit" | "read" | "none";
  /** False, with any access but none, on a server that needs no token. */
  signedIn: boolean;
}

const SESSION_URL = new URL("session", location.href);

/** Until the server has answered, it is taken to be an open one. */
export const session = signal<Session>({ access: "edit", signedIn: false });
export const readOnly = computed(() => session.value.access === "read");
export const signedOut = computed(() => session.value.access === "none");
/** Why the last token did not work. */
export const refusal = signal<string | null>(null);

/** Says nothing if the server is away: the connection does. */
export async function refreshSession(): Promise<void> {
  const response = await fetch(SESSION_URL).catch(() => undefined);
  if (response?.ok) session.value = (await response.json()) as Session;
}

function tokenIn(link: string): string | undefined {
  const encoded = /[#&]token=([^&]*)/.exec(link)?.[1];
  // Unlike decodeURIComponent, this does not throw on a link that was cut short.
  return encoded && (new URLSearchParams(`t=${encoded.replaceAll("+", "%2B")}`).get("t") ?? "");
}

async function trade(token: string): Promise<boolean> {
  const headers = { Authorization: `Bearer ${token.replace(/[^!-~]/g, "?")}` };
  const response = await fetch(SESSION_URL, { method: "POST", headers }).catch(() => undefined);
  await refreshSession();
  if (!response) refusal.value = "The server is not answering.";
  else if (!response.ok)
    refusal.value = "The server does not accept this token. It may have restarted with a new one.";
  else refusal.value = signedOut.peek() ? "This browser does not keep the server's cookie." : null;
  return refusal.peek() === null;
}

/** Takes a token or a link. The page starts again, since its socket has the rights that it began with. */
export async function signIn(given: string): Promise<void> {
  if (await trade(tokenIn(given) ?? given.trim())) location.reload();
}

export async function signOut(): Promise<void> {
  await fetch(SESSION_URL, { method: "DELETE" });
  location.reload();
}

/** Takes it out of the address, so that no link that is copied from there has it. */
function takeLinkedToken(): string | undefined {
  const token = tokenIn(location.hash);
  if (token === undefined) return undefined;
  const url = new URL(location.href);
  url.hash = url.hash
    .slice(1)
    .split("&")
    .filter((part) => !part.startsWith("token="))
    .join("&");
  history.replaceState(null, "", url);
  return token;
}

addEventListener("hashchange", () => {
  const token = takeLinkedToken();
  if (token) void signIn(token);
});

// Whatever imports this waits here, so the first connection already has the cookie.
const linked = takeLinkedToken();
await (linked ? trade(linked) : refreshSession());
