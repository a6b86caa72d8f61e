// The Python client's types, from the OpenRPC document.
import { fieldsOf, NOTICE, paramsSchema, referenceIn } from "./schemas.mjs";

/** @typedef {import("./schemas.mjs").Schema} Schema */

const SIMPLE = { integer: "int", number: "float", string: "str", boolean: "bool", null: "None" };

/** Shapes that recur, by their required keys. The rest are named for where they stand. */
const NAMED = {
  op: "Operation",
  "guid,name,components": "Entity",
  "severity,message": "Problem",
  "created,destroyed,changed": "ChangeSet",
};

/** @param {string} name */
const pascalCase = (name) => name.replace(/(?:^|\W+)(\w)/g, (_, first) => first.toUpperCase());

/**
 * @param {Schema} schema
 * @param {string} name
 * @param {Map<string, string>} declared Gains the type, after those that it uses.
 * @returns {string}
 */
function declare(schema, name, declared) {
  // Not the class syntax, since a key may be one of Python's words.
  const lines = fieldsOf(schema).map(({ name: key, member, required }) => {
    const type = typeOf(member, name + pascalCase(key), declared);
    return `    "${key}": ${required ? type : `NotRequired[${type}]`},\n`;
  });
  if (!declared.has(name))
    declared.set(name, `${name} = TypedDict("${name}", {\n${lines.join("")}})\n`);
  return name;
}

/** @type {typeof declare} */
function typeOf(schema, name, declared) {
  if (referenceIn(schema)) return `"${referenceIn(schema)}"`;
  if (!schema.type) return "Any";
  const alternative = (/** @type {string} */ type) => {
    if (type === "string" && schema.enum) return `Literal["${schema.enum.join('", "')}"]`;
    if (type === "array") return `list[${typeOf(schema.items ?? {}, `${name}Item`, declared)}]`;
    if (type !== "object") return SIMPLE[type];
    if (schema.properties) return declare(schema, NAMED[schema.required?.join()] ?? name, declared);
    return `dict[str, ${typeOf(schema.additionalProperties ?? {}, `${name}Item`, declared)}]`;
  };
  return [schema.type].flat().map(alternative).join(" | ");
}

/**
 * @param {import("./schemas.mjs").Method} method
 * @param {Map<string, string>} declared
 */
function overload({ name, summary, params, result }, declared) {
  const given = params.length
    ? `, params: ${declare(paramsSchema(params), `${pascalCase(name)}Params`, declared)}`
    : "";
  const optional = params.length && !params.some(({ required }) => required) ? " = ..." : "";
  return `    @overload
    async def call(
        self, method: Literal["${name}"]${given}${optional}
    ) -> ${typeOf(result.schema, `${pascalCase(name)}Result`, declared)}:
        """${summary}"""
`;
}

/** @param {import("./schemas.mjs").Document} document */
export function pythonTypes(document) {
  const declared = new Map();
  const { components, "x-notifications": notifications, methods } = document;
  for (const [name, schema] of Object.entries({ ...components.schemas, ...notifications })) {
    declare(schema, pascalCase(name), declared);
  }
  const overloads = methods.map((method) => overload(method, declared));
  return `"""${NOTICE}"""
from abc import ABC, abstractmethod
from typing import Any, Literal, NotRequired, TypedDict, overload

${[...declared.values()].join("\n")}

class Calls(ABC):
    """Gives each method of the protocol its types."""

    @abstractmethod
    async def request(self, method: str, params: object = None) -> Any:
        """Calls any method, without types."""

${overloads.join("\n")}
    async def call(self, method: str, params: object = None) -> Any:
        """Returns the result, or raises RpcError."""
        return await self.request(method, params)
`;
}
