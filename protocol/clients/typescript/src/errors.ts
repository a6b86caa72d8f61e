export const ErrorCode = {
  invalidParams: -32602,
  notFound: -32001,
  conflict: -32002,
  overLimit: -32003,
  file: -32004,
  /** The client's own: no answer will come, so the call may or may not have been applied. */
  disconnected: -1,
} as const;

export class RpcError extends Error {
  override readonly name = "RpcError";
  readonly code: number;
  /** A JSON Pointer to the parameter at fault. */
  readonly path: string | undefined;

  constructor(code: number, message: string, path?: string) {
    super(message);
    this.code = code;
    this.path = path;
  }
}
