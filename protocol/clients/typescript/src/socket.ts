// Opening the WebSocket, with what the platform allows of tokens and trust.

const HANDSHAKE_MS_MAX = 10_000;
const MESSAGE_BYTES_MAX = 2 ** 30;

export interface ClientOptions {
  /** By default the one in the URL, if that is a link that `serve` printed. */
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

function socketUrl(address: string): string {
  const url = new URL(address.replace(/^http/i, "ws"));
  if (!/^wss?:$/.test(url.protocol)) {
    throw new TypeError(`expected a URL like http://127.0.0.1:7420/, got "${address}"`);
  }
  url.pathname = url.pathname.replace(/\/(rpc)?$/, "/ws");
  return url.href;
}

/** @internal A link's token must stay out of messages. */
export function withoutFragment(url: string): string {
  return url.replace(/#.*/s, "");
}

function tokenIn(link: string): string | undefined {
  const encoded = /#token=([^&]*)/.exec(link)?.[1];
  return encoded && decodeURIComponent(encoded);
}

/** A browser's WebSocket takes no headers, and a subprotocol may hold only some characters. */
function subprotocolsFor(token: string): string[] {
  const encoded = encodeURIComponent(token).replace(/\(/g, "%28").replace(/\)/g, "%29");
  return ["livelink", `livelink.token.${encoded}`];
}

/** @internal Left out of the declarations, which must not need the DOM library. */
export function socketOpener(given: string, options: ClientOptions): () => WebSocket {
  const url = socketUrl(withoutFragment(given));
  const { token = tokenIn(given), ca, WebSocket: Socket } = options;
  if (!Socket) {
    if (ca) throw new TypeError("this platform's WebSocket takes no ca");
    return () => new WebSocket(url, token ? subprotocolsFor(token) : []);
  }
  const settings = {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    ...(ca && { ca, allowPartialTrustChain: true }),
    handshakeTimeout: HANDSHAKE_MS_MAX,
    maxPayload: MESSAGE_BYTES_MAX,
  };
  return () => new Socket(url, [], settings) as WebSocket;
}
