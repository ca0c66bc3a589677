// Runs a second instance of the game's module in the AudioWorklet. All decisions are made in Rust.

/**
 * What `exports.rs` and `sys/browser.rs` export.
 * @typedef {object} Exports
 * @property {(orders: number, file: number) => void} tagtone_receive
 * @property {(frames: number, time: number) => number} tagtone_render
 * @property {(body: number) => void} tagtone_call
 */

class Tagtone extends AudioWorkletProcessor {
  /** @type {Map<number, Uint8Array>} Bytes stay here, and Rust reads what it needs of them. */
  #parcels = new Map();
  #lastParcel = 0;
  /** @type {Exports} */
  #exports;
  /** @type {WebAssembly.Memory} */
  #memory;
  /** @type {Float32Array[]} The channels in the module's memory. They empty when that grows. */
  #planes = [];

  /** @param {{ processorOptions: { module: WebAssembly.Module } }} options */
  constructor({ processorOptions: { module } }) {
    super();
    const { exports } = new WebAssembly.Instance(module, this.#importsOf(module));
    this.#exports = /** @type {any} */ (exports);
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.port.onmessage = ({ data: [orders, file] }) =>
      this.#exports.tagtone_receive(this.#hold(orders), this.#hold(file));
  }

  /** @param {WebAssembly.Module} module */
  #importsOf(module) {
    /** @type {Record<string, (...numbers: number[]) => unknown>} */
    const own = {
      tagtone_now: Date.now,
      tagtone_try: (body) => {
        try {
          this.#exports.tagtone_call(body);
          return true;
        } catch {
          return false;
        }
      },
      tagtone_length: (parcel) => this.#parcels.get(parcel)?.length ?? 0,
      tagtone_read: (parcel, from, to, length) =>
        this.#bytes(to, length).set(this.#parcels.get(parcel)?.subarray(from, from + length) ?? []),
      tagtone_forget: (parcel) => this.#parcels.delete(parcel),
      tagtone_post: (from, length) => {
        const news = this.#bytes(from, length).slice();
        this.port.postMessage(news, [news.buffer]);
      },
    };
    /** @type {WebAssembly.Imports} */
    const imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      // wasm-bindgen puts a prefix and a hash around each name. The game's own imports need its page.
      const found = own[name.match(/tagtone_[a-z]+/)?.[0] ?? ""];
      (imports[from] ??= {})[name] =
        found ??
        (() => {
          throw new Error(`${name} is not in the worklet`);
        });
    }
    return imports;
  }

  /**
   * @param {number} address
   * @param {number} length
   */
  #bytes(address, length) {
    return new Uint8Array(this.#memory.buffer, address >>> 0, length);
  }

  /** @param {ArrayBuffer | undefined} bytes */
  #hold(bytes) {
    if (!bytes) return 0;
    this.#lastParcel = (this.#lastParcel % 0x7fffffff) + 1;
    this.#parcels.set(this.#lastParcel, new Uint8Array(bytes));
    return this.#lastParcel;
  }

  /**
   * @param {Float32Array[][]} _inputs
   * @param {Float32Array[][]} outputs
   */
  process(_inputs, [channels]) {
    const frames = channels[0].length;
    const address = this.#exports.tagtone_render(frames, currentTime) >>> 0;
    if (address === 0) return true;
    if (this.#planes[0]?.byteOffset !== address) this.#planes = [];
    for (let index = 0; index < channels.length; index++) {
      const start = address + 4 * frames * index;
      channels[index].set(
        (this.#planes[index] ??= new Float32Array(this.#memory.buffer, start, frames)),
      );
    }
    return true;
  }
}

registerProcessor("tagtone", Tagtone);
