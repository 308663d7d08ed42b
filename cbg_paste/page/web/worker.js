// Runs the Python package. The first message has the packed parts, and each later one is an order.
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { unzipped } from "./packed.js";

const GIVEN = "/given";
const IO_ERROR = 29;

/** @param {News} news */
const tell = (news) => postMessage(news);

/** @param {unknown} error */
function giveUp(error) {
  const detail = String(error);
  const isMemory = /MemoryError|out of memory|allocat/i.test(detail.trim().split("\n").pop() ?? "");
  const kind = isMemory ? "memory" : error instanceof WebAssembly.CompileError ? "too-old" : "failed";
  tell({ is: "trouble", kind, detail });
}

/** @param {Parts} parts */
async function start(parts) {
  const wasm = unzipped(parts.wasm, "application/wasm");
  const stdlib = new Response(parts.stdlib);
  const files = unzipped(parts.files).arrayBuffer();
  globalThis.fetch = async (address) => (String(address).endsWith(".wasm") ? wasm : stdlib);
  // Pyodide would only log this failure, and wait for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (source, imports) => {
    const result = instantiate(source, imports);
    result.catch(giveUp);
    return result;
  };
  const python = await loadPyodide({
    indexURL: "file:///pyodide/",
    createPyodideModule,
    lockFileContents: JSON.stringify({ info: { abi_version: "2026_0" }, packages: {} }),
    env: { HOME: "/home/page", PYTHONPATH: "/site", PYTHONDONTWRITEBYTECODE: "1" },
  });
  const FS = /** @type {any} */ (python.FS);
  install(FS, new Uint8Array(await files));
  reportFailedReads(FS);
  FS.mkdir(GIVEN);
  // The working folder will hold the user's files, and none of them may ever be imported.
  python.runPython('import sys; sys.path.remove(""); sys.path_importer_cache.clear()');
  python.runPython("import gc; gc.set_threshold(200_000, 50, 100)"); // as the command does
  const desk = python.pyimport("cbg_paste.page.desk").Desk(progress);
  desk.warm_up();
  return { FS, desk, mounted: "" };
}

/**
 * @param {any} FS
 * @param {Uint8Array} bytes as `pack.js` wrote them
 */
function install(FS, bytes) {
  let at = bytes.indexOf(10) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes.subarray(at, at + size), { canOwn: true });
    at += size;
  }
}

/**
 * A file that was moved or changed since it was chosen becomes an unread source, and not a crash.
 * @param {any} FS
 */
function reportFailedReads(FS) {
  const operations = FS.filesystems.WORKERFS.stream_ops;
  const read = operations.read;
  operations.read = (/** @type {unknown[]} */ ...given) => {
    try {
      return read(...given);
    } catch {
      throw new FS.ErrnoError(IO_ERROR);
    }
  };
}

let lastTold = 0;

/**
 * @param {number} done
 * @param {number} total
 */
function progress(done, total) {
  if (performance.now() - lastTold < 100) return;
  lastTold = performance.now();
  tell({ is: "progress", done: Number(done), total: Number(total) });
}

/**
 * @param {Awaited<ReturnType<typeof start>>} running
 * @param {Order} order
 */
function carryOut(running, { job, files, pastes, step }) {
  const { FS, desk } = running;
  const sources = [...files, ...pastes];
  const key = `[${sources.map((source) => source.id)}]`;
  if (running.mounted !== key) {
    FS.chdir("/");
    if (running.mounted) FS.unmount(GIVEN);
    const members = sources.flatMap((source) => source.members);
    const blobs = members.map(({ path, data }) => ({ name: `in/${path}`, data: data ?? { size: 1 } }));
    FS.mount(FS.filesystems.WORKERFS, { blobs }, GIVEN);
    if (blobs.length) FS.chdir(`${GIVEN}/in`);
    running.mounted = key;
  }
  const named = (/** @type {Source[]} */ list) => list.map(({ id, path }) => ({ id, path }));
  const answer = desk[job](JSON.stringify({ files: named(files), pastes: named(pastes), step }));
  if (typeof answer === "string") return answer;
  const bytes = answer.toJs();
  answer.destroy();
  return bytes;
}

/** @type {ReturnType<typeof start> | undefined} */
let started;

self.onmessage = async ({ data }) => {
  try {
    if (started) tell({ is: "answer", value: carryOut(await started, data) });
    else {
      started = start(data);
      await started;
    }
  } catch (error) {
    giveUp(error);
  }
};
