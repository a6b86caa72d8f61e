// Bundles the inspector into flat files under dist/, which the Makefile embeds in the binary.
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

await rm(here("dist"), { recursive: true, force: true });
await cp(here("static"), here("dist"), { recursive: true });
// The binary is often copied alone, and its notices have to go with it.
await cp(here("../docs/notices.txt"), here("dist/notices.txt"));

// The page's address follows the selection, and browsers fetch a linked icon again at each change.
const icon = `data:image/svg+xml;base64,${await readFile(here("static/icon.svg"), "base64")}`;
const page = await readFile(here("static/index.html"), "utf8");
await writeFile(here("dist/index.html"), page.replace("icon.svg", icon));

await build({
  entryPoints: { app: here("src/main.tsx") },
  outdir: here("dist"),
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  banner: { js: "/*! The licences of the packages in this file are at /notices.txt. */" },
  logLevel: "warning",
});
