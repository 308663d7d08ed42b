// The build's part in Node: `node pack.js FOLDER`. It bundles the scripts, and has Pyodide run `precompile.py`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";
import { ENVIRONMENT, HOME, install } from "./disk.js";

// Node would print all of Pyodide's one line of source above the message.
process.on("uncaughtException", (error) => {
  console.error(String(error));
  process.exit(1);
});

const [folder, ...leftOut] = process.argv.slice(2);
const common = { bundle: true, minify: true, logLevel: "error", outdir: folder };
await build({ ...common, entryPoints: ["main.js", "style.css"], target: ["chrome98", "firefox98", "safari15.4"] });
await build({ ...common, entryPoints: ["worker.js"], format: "esm", external: ["node:*", "ws"] });

const python = await loadPyodide({ env: { ...ENVIRONMENT, LEFT_OUT: leftOut.join(" ") } });
const { FS } = python;
const given = JSON.parse(readFileSync(join(folder, "given.json"), "utf8"));
install(
  FS,
  given.map(([path, source]) => [path, new Uint8Array(readFileSync(source))]),
);
const made = python.runPython(`
import sys
from pathlib import Path
sys.path.remove("")
sys.path_importer_cache.clear()
from cbg_paste.page import precompile
precompile.run_the_samples("/samples")
used = precompile.imported_files()
precompile.import_everything()
precompile.compile_files(used, "/site", next(path for path in sys.path if path.endswith(".zip")), "/tmp/stdlib.zip")
sorted(str(path) for top in ("/site", "${HOME}") for path in Path(top).rglob("*") if path.is_file())
`);

// One line that lists each file with its size, and then the files.
const files = made.toJs().map((path) => [path, FS.readFile(path)]);
const list = Buffer.from(`${JSON.stringify(files.map(([path, data]) => [path, data.length]))}\n`);
writeFileSync(join(folder, "files"), Buffer.concat([list, ...files.map(([, data]) => data)]));
writeFileSync(join(folder, "stdlib"), FS.readFile("/tmp/stdlib.zip"));
