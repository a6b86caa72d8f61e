// The OpenRPC document, and the checks that every other test's calls go through.
import assert from "node:assert/strict";
import test, { after } from "node:test";
import jsonSchemaPackage from "@json-schema-tools/meta-schema";
import openRpcPackage from "@open-rpc/meta-schema";
import Ajv from "ajv";
import { startServer } from "./support/livelink.mjs";
import { Protocol } from "./support/openrpc.mjs";

const route = { stops: { type: "list", of: { type: "struct", fields: { at: "vec3" } } } };
const server = await startServer({ objects: [{ id: "ship" }], types: { Route: route } });
after(() => server.stop());
const document = await server.call("rpc.discover");

test("the document is valid by the OpenRPC meta-schema", () => {
  const ajv = new Ajv({ strict: false, validateSchema: false, validateFormats: false });
  // The meta-schema names its dialect both with a closing slash and without.
  const { $id, ...dialect } = jsonSchemaPackage.jsonSchema;
  ajv.addSchema({ ...dialect, $id });
  const text = JSON.stringify(openRpcPackage.openrpcDocument);
  const validate = ajv.compile(JSON.parse(text.replaceAll(`"${$id.slice(0, -1)}"`, `"${$id}"`)));
  assert.ok(validate(document), ajv.errorsText(validate.errors));

  const broken = structuredClone(document);
  broken.methods[0].result.schema.type = "thing";
  assert.equal(validate(broken), false);
});

test("every schema says what it holds, and every member what it means", () => {
  const walk = (schema, where) => {
    if (schema.type === "array") assert.ok(schema.items, `${where} does not describe its items`);
    for (const [name, member] of Object.entries(schema.properties ?? {})) {
      assert.ok(member.description, `${where}.${name} has no description`);
      walk(member, `${where}.${name}`);
    }
    for (const inner of [schema.items, schema.additionalProperties]) {
      if (inner) walk(inner, `${where}[]`);
    }
  };
  for (const { name, params, result } of document.methods) {
    const { type, properties, additionalProperties, allOf } = result.schema;
    const isVague = !type || (type === "object" && !(properties ?? additionalProperties ?? allOf));
    assert.ok(!isVague, `${name} does not describe its result`);
    walk(result.schema, name);
    for (const param of params) walk(param.schema, `${name}(${param.name})`);
  }
  for (const [name, schema] of Object.entries(document["x-notifications"])) {
    assert.ok(new Ajv().validateSchema(schema), `${name} has no valid schema`);
    walk(schema, name);
  }
});

test("the checks notice a wrong type, and a missing or undescribed key at any depth", async () => {
  const protocol = new Protocol(document);
  const status = await server.call("play.status");
  const fault = (result) => protocol.callFault("play.status", {}, result);
  assert.equal(fault(status), undefined);
  assert.match(fault({ ...status, tick: "0" }), /"\/tick" must be integer/);
  assert.match(fault({ ...status, state: undefined }), /required property 'state'/);
  assert.match(fault({ ...status, extra: 1 }), /"extra"/);
  assert.match(protocol.callFault("scene.edit", { ops: [{ op: "set", to: 1 }] }, {}), /"to"/);
  assert.match(protocol.notificationFault({ method: "play.changed", params: status }), /required/);
  assert.match(protocol.notificationFault({ method: "other", params: {} }), /lacks/);

  const list = await server.call("schema.list");
  list.types.find(({ name }) => name === "Route").fields.stops.of.fields.at.extra = 1;
  assert.match(protocol.callFault("schema.list", {}, list), /stops\/of\/fields\/at".*"extra"/);
});
