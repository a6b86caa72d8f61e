// Reading the part of JSON Schema that the OpenRPC document uses.

/**
 * @typedef {object} Schema
 * @property {string | string[]} [type]
 * @property {string[]} [enum]
 * @property {Schema} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema} [additionalProperties]
 * @property {{$ref: string}[]} [allOf]
 *
 * @typedef {{name: string, required: boolean, schema: Schema}} Param
 * @typedef {{name: string, summary: string, params: Param[], result: {schema: Schema}}} Method
 * @typedef {{methods: Method[], components: {schemas: Record<string, Schema>}}} Document
 */

export const NOTICE = "Written by `make generated` from the OpenRPC document. Do not edit.";

/**
 * A method's parameters, as the one object that carries them.
 * @param {Param[]} params
 * @returns {Schema}
 */
export function paramsSchema(params) {
  return {
    type: "object",
    properties: Object.fromEntries(params.map(({ name, schema }) => [name, schema])),
    required: params.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** @param {Schema} schema */
export function fieldsOf({ properties, required = [] }) {
  return Object.entries(properties).map(([name, member]) => ({
    name,
    member,
    required: required.includes(name),
  }));
}

/**
 * The name of the shared schema that this one stands for, if any.
 * @param {Schema} schema
 */
export function referenceIn(schema) {
  return schema.allOf?.[0].$ref.split("/").at(-1);
}
