// The files that are made from the binary's own descriptions. Run as a program, this writes them.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { run, startServer } from "../../tests/e2e/support/livelink.mjs";
import { pythonTypes } from "./python.mjs";
import { typescriptTypes } from "./typescript.mjs";

/** @returns {Promise<Record<string, string>>} Each file's text, by its path in the repository. */
export async function generatedFiles() {
  const server = await startServer();
  const document = await server.call("rpc.discover").finally(() => server.stop());
  const schema = await run(["schema"]);
  if (schema.status !== 0) throw new Error(schema.stderr);
  return {
    "docs/scene.schema.json": schema.stdout,
    "protocol/clients/typescript/src/described.ts": typescriptTypes(document),
    "protocol/clients/python/livelink/protocol.py": pythonTypes(document),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(await generatedFiles())) writeFileSync(path, text);
}
