// The README and the pages of docs/, as text.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./project.mjs";

const BLOCK = /^```(\w*) ?(.*)\n([\s\S]*?)^```$/gm;

const names = readdirSync(join(REPOSITORY, "docs")).filter((name) => name.endsWith(".md"));

/** Each is `{path, text, prose, blocks}`; `prose` is the text without its code blocks. */
export const PAGES = ["README.md", ...names.map((name) => `docs/${name}`)].map((path) => {
  const text = readFileSync(join(REPOSITORY, path), "utf8");
  const blocks = [...text.matchAll(BLOCK)].map(({ 1: language, 2: mark, 3: code, index }) => ({
    language,
    mark,
    code,
    place: `${path}:${text.slice(0, index).split("\n").length}`,
  }));
  return { path, text, prose: text.replace(BLOCK, ""), blocks };
});
