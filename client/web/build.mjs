// Bundles the page into the server's package. Names carry a hash, so no cache goes stale.
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const outdir = join(here, "../../server/rollbook_server/web/static");

/** The bundled libraries and fonts ask that their licences go with them. */
async function licences() {
  const { dependencies } = JSON.parse(await readFile(join(here, "package.json"), "utf8"));
  const bundled = Object.keys(dependencies).filter((name) => name !== "esbuild");
  const textOf = (name) => readFile(join(here, "node_modules", name, "LICENSE"), "utf8");
  const texts = await Promise.all(
    bundled.map(async (name) => `# ${name}\n\n${await textOf(name)}`),
  );
  return texts.join("\n\n");
}

const { outputFiles } = await build({
  absWorkingDir: here,
  entryPoints: { page: "src/main.tsx", icon: "src/icon.svg" },
  entryNames: "[name]-[hash]",
  loader: { ".woff2": "file", ".svg": "copy" },
  target: ["es2022", "safari15"],
  format: "esm",
  charset: "utf8",
  bundle: true,
  minify: true,
  write: false,
  outdir,
});

const files = new Map(outputFiles.map((file) => [basename(file.path), file.contents]));
const named = (suffix) => [...files.keys()].find((name) => name.endsWith(suffix));
files.set("licences.txt", await licences());
const shell = await readFile(join(here, "src/index.html"), "utf8");
files.set(
  "index.html",
  shell.replace(/\/static\/\w+(\.\w+)/g, (_, suffix) => `/static/${named(suffix)}`),
);

// A server may be running: each file appears whole, and the shell last.
await mkdir(outdir, { recursive: true });
for (const [name, contents] of files) {
  const draft = join(outdir, `.${process.pid}`);
  await writeFile(draft, contents);
  await rename(draft, join(outdir, name));
}
for (const name of await readdir(outdir)) {
  if (/-\w{8}\./.test(name) && !files.has(name)) await rm(join(outdir, name), { force: true });
}

if (existsSync(join(here, "src/verifier/build.mjs"))) {
  await (await import("./src/verifier/build.mjs")).buildVerifier(outdir);
}
