// Holds the server to its own OpenRPC document. The published schemas allow further keys, so that
// later releases may add some; here a key that is not described is a fault.
import assert from "node:assert/strict";
import Ajv from "ajv";

const ADVICE = "Describe it by an ll_shape in protocol/methods/ (notifications.c for a message).";

function closed(_key, schema) {
  const listsMembers = schema?.properties && Array.isArray(schema.required);
  return listsMembers ? { additionalProperties: false, ...schema } : schema;
}

function paramsSchema(params) {
  return {
    properties: Object.fromEntries(params.map(({ name, schema }) => [name, schema])),
    required: params.filter(({ required }) => required).map(({ name }) => name),
  };
}

export class Protocol {
  #ajv = new Ajv({ strict: false, validateSchema: false, meta: false, code: { optimize: false } });
  #schemas = new Map();
  #compiled = new Map();
  #components;

  constructor(document) {
    const strict = JSON.parse(JSON.stringify(document), closed);
    this.#components = strict.components;
    for (const { name, params, result } of strict.methods) {
      this.#schemas.set(`the params of ${name}`, paramsSchema(params));
      this.#schemas.set(`the result of ${name}`, result.schema);
    }
    for (const [name, schema] of Object.entries(strict["x-notifications"])) {
      this.#schemas.set(`the notification ${name}`, schema);
    }
  }

  /** What is wrong with a call that succeeded, if anything. */
  callFault(method, params, result) {
    // Null stands for an optional parameter that is left out.
    const given = Object.entries(JSON.parse(JSON.stringify(params ?? {})));
    return (
      this.#fault(
        `the params of ${method}`,
        Object.fromEntries(given.filter(([, v]) => v !== null)),
      ) ?? this.#fault(`the result of ${method}`, result)
    );
  }

  notificationFault({ method, params }) {
    return this.#fault(`the notification ${method}`, params);
  }

  #fault(what, value) {
    const schema = this.#schemas.get(what);
    if (!schema) return `rpc.discover lacks ${what}. ${ADVICE}`;
    if (!this.#compiled.has(what)) {
      this.#compiled.set(what, this.#ajv.compile({ ...schema, components: this.#components }));
    }
    const validate = this.#compiled.get(what);
    if (validate(value)) return undefined;
    const [{ instancePath, message, params }] = validate.errors;
    return `In ${what}, "${instancePath}" ${message}: ${JSON.stringify(params)}. ${ADVICE}`;
  }
}

let protocol;

/** Asks once in a process, before a test can notice. `discover` resolves to the document. */
export async function learnProtocol(discover) {
  protocol ??= new Protocol(await discover());
}

export async function checkCall(method, params, result, discover) {
  if (protocol && !protocol.callFault(method, params, result)) return;
  // This server may have modules that the last one lacked.
  protocol = new Protocol(await discover());
  const fault = protocol.callFault(method, params, result);
  if (fault) assert.fail(fault);
}

/** The call that subscribed has made the protocol known, unless it was sent as bare text. */
export function checkNotification(message) {
  const fault = protocol?.notificationFault(message);
  if (fault) assert.fail(fault);
}
