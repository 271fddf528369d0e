// Bundles each page into dist/, headed by the licence of every library in it.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const PAGES = ["report", "editor"];

function licence(library: string): string {
  const folder = `node_modules/${library}`;
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${library} has no licence file`);
  const { version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const text = readFileSync(`${folder}/${file}`, "utf8").trim().replaceAll("*/", "* /");
  return `/*! ${library} ${version}\n\n${text}\n*/\n`;
}

const { outputFiles, metafile } = await build({
  entryPoints: Object.fromEntries(PAGES.map((page) => [page, `src/${page}/main.tsx`])),
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome120", "firefox128", "safari17"], // a client's phone may be some years old
  legalComments: "eof",
  metafile: true,
  write: false,
});

mkdirSync("dist", { recursive: true });
for (const [name, { inputs }] of Object.entries(metafile.outputs)) {
  const libraries = Object.keys(inputs).flatMap(
    (input) => input.match(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? [],
  );
  const code = outputFiles.find(({ path }) => path.replaceAll("\\", "/").endsWith(name))?.text;
  const text = [...new Set(libraries)].sort().map(licence).join("") + code;
  if (/<\/?script|<\/style/i.test(text)) throw new Error(`${name} cannot stand in a page`);
  writeFileSync(name, text);
}
