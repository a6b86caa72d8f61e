// All that is used of the `ws` package.
declare module "ws" {
  const WebSocket: new (url: string, protocols: string[], options: object) => unknown;
  export default WebSocket;
}
