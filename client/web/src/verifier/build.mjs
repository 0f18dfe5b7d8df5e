// Makes verify.html: one file that holds its own script and style, and may reach nothing.
import { createHash } from "node:crypto";
import { rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const allowing = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

export async function buildVerifier(outdir) {
  // Not minified: whoever doubts the verifier can read it.
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(new URL("../..", import.meta.url)),
    entryPoints: ["src/verifier/main.tsx"],
    target: ["es2022", "safari15"],
    charset: "utf8",
    bundle: true,
    write: false,
    outdir,
  });
  // A browser hashes the text with its line ends made plain.
  const [script, style] = [".js", ".css"].map((suffix) =>
    outputFiles.find((file) => file.path.endsWith(suffix)).text.replaceAll("\r", ""),
  );
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src ${allowing(script)}`,
    `style-src ${allowing(style)}`,
  ];
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Rollbook verifier</title>
<style>${style}</style>
</head>
<body>
<noscript>The verifier needs JavaScript. Weryfikator wymaga JavaScriptu.</noscript>
<script>${script}</script>
</body>
</html>
`;
  const draft = join(outdir, `.verify.${process.pid}`);
  await writeFile(draft, html);
  await rename(draft, join(outdir, "verify.html"));
}
