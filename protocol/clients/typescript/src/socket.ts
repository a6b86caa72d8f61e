// Opening the WebSocket, with what the platform allows of tokens and trust.

const HANDSHAKE_MS_MAX = 10_000;
const MESSAGE_BYTES_MAX = 2 ** 30;

export interface ClientOptions {
  /** Sent as `Authorization: Bearer`. Not in browsers, whose WebSockets take no headers. */
  token?: string;
  /** For `wss://`, in PEM: the authority to trust, or the server's own certificate. Not in browsers. */
  ca?: string | Uint8Array;
  /** A class like the `ws` package's, which is the default in Node. Elsewhere, the global one. */
  WebSocket?: new (
    url: string,
    protocols: string[],
    options: object,
  ) => unknown;
}

function socketUrl(given: string): string {
  const url = new URL(given.replace(/^http/i, "ws"));
  if (!/^wss?:$/.test(url.protocol)) {
    throw new TypeError(`expected a URL like http://127.0.0.1:7420/, got "${given}"`);
  }
  url.pathname = url.pathname.replace(/\/(rpc)?$/, "/ws");
  url.hash = "";
  return url.href;
}

/** @internal Left out of the declarations, which must not need the DOM library. */
export function socketOpener(given: string, options: ClientOptions): () => WebSocket {
  const url = socketUrl(given);
  const { token, ca, WebSocket: Socket } = options;
  if (!Socket) {
    if (token || ca) throw new TypeError("this platform's WebSocket takes no token and no ca");
    return () => new WebSocket(url);
  }
  const settings = {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    ...(ca && { ca, allowPartialTrustChain: true }),
    handshakeTimeout: HANDSHAKE_MS_MAX,
    maxPayload: MESSAGE_BYTES_MAX,
  };
  return () => new Socket(url, [], settings) as WebSocket;
}
