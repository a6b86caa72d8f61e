// Prints a C source that holds a folder's files, as server/inspector.h declares them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const LINE_BYTES = 1000;

/**
 * A string literal, which compiles far faster than an array of numbers.
 * @param {Buffer} bytes
 * @returns {string}
 */
function literal(bytes) {
  const lines = [];
  for (let at = 0; at < bytes.length; at += LINE_BYTES) {
    const text = bytes.toString("latin1", at, at + LINE_BYTES);
    // Question marks too, since two of them start a trigraph.
    lines.push(
      text.replace(/[^ -~]|["\\?]/g, (c) => `\\${c.charCodeAt(0).toString(8).padStart(3, "0")}`),
    );
  }
  return `"${lines.join('"\n"')}"`;
}

const folder = process.argv[2];
const entries = readdirSync(folder)
  .sort()
  .map((name) => {
    const bytes = readFileSync(join(folder, name));
    return `{${literal(Buffer.from(name))},\n${literal(bytes)},\n${bytes.length}},\n`;
  });

process.stdout.write(`#include "server/inspector.h"

const ll_embedded_file ll_inspector_files[] = {
${entries.join("")}{0}};
`);
