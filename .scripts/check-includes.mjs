// Checks that includes point only the way the architecture allows.
// Usage: check-includes.mjs [ROOT]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PUBLIC = ["livelink/base.h", "livelink/math.h"];
const TYPES = [...PUBLIC, "livelink/types.h", "world/base/", "world/schema/"];
const AUTHORING = [...TYPES, "livelink/sections.h", "world/scene/", "world/import/"];

/** What the files under each folder may include. The first folder that matches counts. */
const ALLOWED = {
  "world/include/": ["livelink/"],
  "world/base/": [...PUBLIC, "world/base/"],
  "world/schema/": TYPES,
  "world/ecs/": [
    ...TYPES,
    "livelink/world.h",
    "livelink/systems.h",
    "livelink/sections.h",
    "world/ecs/",
  ],
  "world/scene/": AUTHORING,
  "world/import/": AUTHORING,
  "world/module/": [...TYPES, "livelink/", "world/module/"],
  "world/convert/": [...AUTHORING, "livelink/convert.h", "world/convert/", "world/module/"],
  "world/features/": ["livelink/"],
  "diff/": ["livelink/", "world/", "diff/"],
  "protocol/": ["livelink/", "world/", "diff/", "protocol/"],
  "server/": ["livelink/", "world/", "diff/", "protocol/", "server/"],
};

const OURS = /^(livelink|world|diff|protocol|server|tests)\//;
const NETWORK =
  /^(uv\.h|uv\/|llhttp\.h|wslay\/|netdb\.h|poll\.h|netinet\/|arpa\/|sys\/(socket|un|epoll|select)\.h)/;

/**
 * A feature sees its own folder, and world/features/NAME/NAME.h of any other.
 * @param {string} file
 * @param {string} header
 * @returns {boolean}
 */
function featureMaySee(file, header) {
  const folder = /^world\/features\/[^/]+\//.exec(file)?.[0];
  if (folder && header.startsWith(folder)) return true;
  return /^world\/features\/(features|([^/]+)\/\2)\.h$/.test(header);
}

/**
 * @param {string} file
 * @param {string} header
 * @param {boolean} quoted
 * @returns {string} Why the include is not allowed, or "".
 */
function objection(file, header, quoted) {
  if (file.startsWith("protocol/clients/"))
    return OURS.test(header) ? "a client is built without the rest of the sources" : "";
  if (NETWORK.test(header)) return file.startsWith("server/") ? "" : "only server/ knows sockets";
  if (!quoted && !OURS.test(header)) return "";
  if (!OURS.test(header) || header.includes("..")) return "name it from the repository's root";
  const folder = Object.keys(ALLOWED).find((prefix) => file.startsWith(prefix));
  if (!folder) return "this folder has no rule in check-includes.mjs";
  if (ALLOWED[folder].some((prefix) => header.startsWith(prefix))) return "";
  if (folder !== "world/features/") return `${folder} may include ${ALLOWED[folder].join(" ")}`;
  if (featureMaySee(file, header)) return "";
  return "a feature may include livelink/, its own folder and world/features/NAME/NAME.h";
}

/**
 * @param {string} root
 * @param {string} folder
 * @returns {string[]}
 */
function sources(root, folder) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return sources(root, path);
    return /\.[ch]$/.test(path) ? [path] : [];
  });
}

const root = process.argv[2] ?? ".";
for (const file of ["world", "diff", "protocol", "server"].flatMap((top) => sources(root, top))) {
  const lines = readFileSync(join(root, file), "utf8").split("\n");
  for (const [index, line] of lines.entries()) {
    const [, quote, header] = /^\s*#\s*include\s*(["<])([^">]+)/.exec(line) ?? [];
    const reason = header && objection(file, header, quote === '"');
    if (!reason) continue;
    console.log(`${file}:${index + 1}: must not include ${header}: ${reason}`);
    process.exitCode = 1;
  }
}
