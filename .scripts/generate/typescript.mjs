// The TypeScript client's types, from the OpenRPC document.
import { fieldsOf, NOTICE, paramsSchema, referenceIn } from "./schemas.mjs";

/** @typedef {import("./schemas.mjs").Schema} Schema */

const SIMPLE = {
  integer: "number",
  number: "number",
  string: "string",
  boolean: "boolean",
  null: "null",
};

/**
 * @param {Schema} schema
 * @param {string} any The type of a value that may be anything.
 * @param {string} indent
 * @returns {string}
 */
function objectType(schema, any, indent) {
  if (!schema.properties)
    return `Record<string, ${typeOf(schema.additionalProperties ?? {}, any, indent)}>`;
  const lines = fieldsOf(schema).map(({ name, member, required }) => {
    const key = /^\w+$/.test(name) ? name : JSON.stringify(name);
    return `${indent}  ${key}${required ? "" : "?"}: ${typeOf(member, any, `${indent}  `)};\n`;
  });
  return lines.length ? `{\n${lines.join("")}${indent}}` : "Record<string, never>";
}

/** @type {typeof objectType} */
function typeOf(schema, any, indent) {
  if (referenceIn(schema)) return referenceIn(schema);
  if (!schema.type) return any;
  // A few shapes recur so often that types.ts names them.
  const named = {
    op: any === "Input" ? "Operation<Input>" : "Operation",
    "guid,name,components": "Entity",
    "severity,message": "Problem",
  }[schema.required?.join()];
  const alternative = (/** @type {string} */ type) => {
    if (type === "object") return named ?? objectType(schema, any, indent);
    if (type === "array") return `Array<${typeOf(schema.items ?? {}, any, indent)}>`;
    if (type === "string" && schema.enum)
      return schema.enum.map((name) => JSON.stringify(name)).join(" | ");
    return SIMPLE[type];
  };
  return [schema.type].flat().map(alternative).join(" | ");
}

/** @param {import("./schemas.mjs").Document} document */
export function typescriptTypes({ methods }) {
  const rows = methods.map(({ name, summary, params, result }) => {
    const types = [
      typeOf(paramsSchema(params), "Input", "    "),
      typeOf(result.schema, "Json", "    "),
    ];
    return `  /** ${summary} */\n  "${name}": [\n${types.map((type) => `    ${type},\n`).join("")}  ];\n`;
  });
  return `// ${NOTICE}
import type { Entity, Field, Input, Json, Operation, Problem } from "./types.js";

/** Each method's parameters and result. */
export interface DescribedMethods {
${rows.join("")}}
`;
}
