// Runs the Python package. The first message has the packed parts, and each later one is an order.
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { ENVIRONMENT, install } from "./disk.js";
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

/**
 * In WebKit, a worker of a page that was opened from disk cannot. Elsewhere a large export is read a piece at a time.
 * @param {Blob} probe
 */
function canRead(probe) {
  try {
    return new FileReaderSync().readAsText(probe) !== "";
  } catch {
    return false;
  }
}

/** @param {Parts} parts */
async function start(parts) {
  tell({ is: "started", canReadBlobs: canRead(parts.probe) });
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
    env: ENVIRONMENT,
  });
  const FS = /** @type {any} */ (python.FS);
  install(FS, filesIn(new Uint8Array(await files)));
  adaptReads(FS);
  FS.mkdir(GIVEN);
  // The working folder will hold the user's files, and none of them may ever be imported.
  python.runPython('import sys; sys.path.remove(""); sys.path_importer_cache.clear()');
  python.runPython("import gc; gc.set_threshold(200_000, 50, 100)"); // as the command does
  const session = python.pyimport("cbg_paste.page.session").Session("/tmp", progress);
  session.warm_up();
  return { FS, session };
}

/**
 * Gives each file's path and content.
 * @param {Uint8Array} bytes as `pack.js` wrote them
 * @returns {Generator<[string, Uint8Array]>}
 */
function* filesIn(bytes) {
  let at = bytes.indexOf(10) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    yield [path, bytes.subarray(at, at + size)];
    at += size;
  }
}

/**
 * Lets Python read a file that came as bytes. One that was moved since it was chosen is unread, and no crash.
 * @param {any} FS
 */
function adaptReads(FS) {
  const operations = FS.filesystems.WORKERFS.stream_ops;
  const readFromABlob = operations.read;
  /** @type {(stream: any, buffer: Uint8Array, offset: number, length: number, position: number) => number} */
  operations.read = (stream, buffer, offset, length, position) => {
    const { bytes } = stream.node.contents;
    if (bytes instanceof Uint8Array) {
      const piece = bytes.subarray(position, position + length);
      buffer.set(piece, offset);
      return piece.length;
    }
    try {
      return readFromABlob(stream, buffer, offset, length, position);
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

/** The files of each source, by its id. @type {Delivered} */
let held = new Map();
let isMounted = false;

/**
 * Makes the files of these sources, and no others, the working folder.
 * @param {any} FS
 * @param {number[]} ids
 * @param {Delivered} delivered
 */
function mount(FS, ids, delivered) {
  if (!delivered.size && ids.length === held.size) return;
  held = new Map(ids.map((id) => [id, delivered.get(id) ?? held.get(id) ?? []]));
  FS.chdir("/");
  if (isMounted) FS.unmount(GIVEN);
  // A file with no content is given a size, so that Python tries to read it and fails.
  const blobs = [...held.values()].flat().map(({ path, data }) => ({ name: `in/${path}`, data: data ?? { size: 1 } }));
  FS.mount(FS.filesystems.WORKERFS, { blobs }, GIVEN);
  isMounted = true;
  if (blobs.length) FS.chdir(`${GIVEN}/in`);
}

/**
 * @param {Awaited<ReturnType<typeof start>>} running
 * @param {{ order: Order, ids: number[], delivered: Delivered }} message
 */
function carryOut({ FS, session }, { order, ids, delivered }) {
  mount(FS, ids, delivered);
  const answer = session[order.job](JSON.stringify(order));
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
