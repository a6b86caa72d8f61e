export const ErrorCode = {
  unreadable: -32700,
  unknownMethod: -32601,
  invalidParams: -32602,
  notFound: -32001,
  conflict: -32002,
  overLimit: -32003,
  file: -32004,
  readOnly: -32005,
  /** The client's own: no answer will come, so the call may or may not have been applied. */
  disconnected: -1,
} as const;

export interface ErrorData {
  path?: string;
  /** The place of a fault in a file. */
  file?: string;
  line?: number;
  column?: number;
}

export class RpcError extends Error {
  override readonly name = "RpcError";
  readonly code: number;
  /** A JSON Pointer to the parameter at fault. */
  readonly path: string | undefined;
  readonly data: ErrorData;

  constructor(code: number, message: string, path?: string, data: ErrorData = {}) {
    super(message);
    this.code = code;
    this.path = path;
    this.data = data;
  }
}
