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

/** A page that is opened from disk can start a module worker only from a data: address. */
async function workerAddress() {
  const blob = await unzipped(await part("worker"), "text/javascript").blob();
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    Object.assign(reader, { onload: resolve, onerror: reject }).readAsDataURL(blob);
  });
  return String(reader.result);
}

export class Engine {
  /** @type {Promise<Worker> | null} */
  #worker = null;
  /** @type {{ resolve: (value: any) => void, reject: (stop: Stop) => void }[]} */
  #waiting = [];
  #onProgress;

  /** @param {(done: number, total: number) => void} onProgress */
  constructor(onProgress) {
    this.#onProgress = onProgress;
  }

  start() {
    if (this.#worker) return this.#worker;
    const mine = this.#made(() => this.#worker === mine);
    mine.catch((error) => this.stop(new Stop(canRun() ? "failed" : "too-old", String(error))));
    this.#worker = mine;
    return mine;
  }

  /** @param {() => boolean} isCurrent */
  async #made(isCurrent) {
    const worker = new Worker(await workerAddress(), { type: "module" });
    worker.onerror = (event) => isCurrent() && this.stop(new Stop("failed", event.message));
    worker.onmessage = (event) => isCurrent() && this.#hear(event.data);
    const [wasm, stdlib, files] = await Promise.all(["wasm", "stdlib", "files"].map(part));
    worker.postMessage({ wasm, stdlib, files });
    return worker;
  }

  /** @param {News} news */
  #hear(news) {
    if (news.is === "progress") this.#onProgress(news.done, news.total);
    else if (news.is === "answer") this.#waiting.shift()?.resolve(news.value);
    else this.stop(new Stop(news.kind, news.detail));
  }

  /**
   * @param {Order} order
   * @returns {Promise<any>}
   */
  ask(order) {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.start().then((worker) => worker.postMessage(order), reject);
    });
  }

  /** @param {Stop} why */
  stop(why) {
    this.#worker?.then(
      (worker) => worker.terminate(),
      () => {},
    );
    this.#worker = null;
    for (const { reject } of this.#waiting.splice(0)) reject(why);
  }
}
