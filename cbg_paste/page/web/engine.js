// The page's end of the worker. After any trouble the worker is ended, and the next order starts a new one.
import { part, unzipped } from "./packed.js";

export class Stop extends Error {
  /**
   * @param {Trouble} kind
   * @param {string} [detail]
   */
  constructor(kind, detail = "") {
    super(detail);
    this.kind = kind;
  }
}

export const canRun = () => ["WebAssembly", "Worker", "DecompressionStream"].every((name) => name in window);

/** @param {string} name */
const bytesOf = async (name) => (await part(name)).arrayBuffer();

/** A page that is opened from disk can start a module worker only from a data: address. */
async function workerAddress() {
  const blob = await unzipped(await bytesOf("worker"), "text/javascript").blob();
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    Object.assign(reader, { onload: resolve, onerror: reject }).readAsDataURL(blob);
  });
  return String(reader.result);
}

/**
 * Returns a file's bytes, for a worker that cannot read the file itself. One that cannot be read has no content.
 * @param {Blob | null} data
 */
async function inMemory(data) {
  const buffer = await data?.arrayBuffer().catch(() => null);
  return buffer ? { size: buffer.byteLength, bytes: new Uint8Array(buffer) } : null;
}

/** One worker, from its start to its end. */
class Run {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{ resolve: (value: any) => void, reject: (stop: Stop) => void }[]} */
  #waiting = [];
  /** Each order is sent after the one before it, and the first when the worker has started. @type {Promise<void>} */
  #sending;
  /** The ids of the sources whose files the worker has. @type {Set<number>} */
  #delivered = new Set();
  #canReadBlobs = false;
  #onProgress;
  isOver = false;

  /** @param {(done: number, total: number) => void} onProgress */
  constructor(onProgress) {
    this.#onProgress = onProgress;
    this.#sending = this.#start().catch((error) => this.#fail(error));
  }

  async #start() {
    const worker = new Worker(await workerAddress(), { type: "module" });
    this.#worker = worker;
    if (this.isOver) return worker.terminate();
    worker.onerror = (event) => this.#fail(event.message);
    const started = new Promise((resolve) => {
      worker.onmessage = (event) => resolve(this.#hear(event.data));
    });
    const [wasm, stdlib, files] = await Promise.all(["wasm", "stdlib", "files"].map(bytesOf));
    worker.postMessage({ wasm, stdlib, files, probe: new Blob(["probe"]) }, [wasm, stdlib, files]);
    await started;
  }

  /** @param {News} news */
  #hear(news) {
    if (news.is === "started") this.#canReadBlobs = news.canReadBlobs;
    else if (news.is === "progress") this.#onProgress(news.done, news.total);
    else if (news.is === "answer") this.#waiting.shift()?.resolve(news.value);
    else this.stop(new Stop(news.kind, news.detail));
  }

  /** @param {Order} order */
  ask(order) {
    this.#sending = this.#sending.then(() => this.#send(order)).catch((error) => this.#fail(error));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /**
   * Sends an order, with the files that the worker does not have yet.
   * @param {Order} order
   */
  async #send({ sources, ...rest }) {
    /** @type {Delivered} */
    const delivered = new Map();
    const buffers = [];
    for (const source of sources.filter((one) => !this.#delivered.has(one.id))) {
      const members = [];
      for (const { path, data } of source.members) {
        const content = this.#canReadBlobs ? data : await inMemory(data);
        if (content && !(content instanceof Blob)) buffers.push(content.bytes.buffer);
        members.push({ path, data: content });
      }
      delivered.set(source.id, members);
    }
    this.#delivered = new Set(sources.map((source) => source.id));
    const order = { ...rest, batches: batchesOf(sources) };
    this.#worker?.postMessage({ order, ids: [...this.#delivered], delivered }, buffers);
  }

  /** @param {unknown} error */
  #fail(error) {
    this.stop(new Stop(canRun() ? "failed" : "too-old", String(error)));
  }

  /** @param {Stop} why */
  stop(why) {
    this.isOver = true;
    this.#worker?.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(why);
  }
}

/**
 * Returns the sources as `reading.py` takes them, in the order in which they were given.
 * @param {Source[]} sources
 */
function batchesOf(sources) {
  return [...new Set(sources.map((source) => source.batch))].map((batch) => {
    const own = sources.filter((source) => source.batch === batch);
    const version = own.map((source) => source.id).join();
    return { version, paths: own.map((source) => source.path), is_a_paste: "text" in own[0] };
  });
}

export class Engine {
  /** @type {Run | undefined} */
  #run;
  #onProgress;

  /** @param {(done: number, total: number) => void} onProgress */
  constructor(onProgress) {
    this.#onProgress = onProgress;
  }

  start() {
    if (!this.#run || this.#run.isOver) this.#run = new Run(this.#onProgress);
    return this.#run;
  }

  /**
   * @param {Order} order
   * @returns {Promise<any>}
   */
  ask(order) {
    return this.start().ask(order);
  }

  /** @param {Stop} why */
  stop(why) {
    this.#run?.stop(why);
  }
}
