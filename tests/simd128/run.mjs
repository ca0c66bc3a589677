// Runs a program of Rust's tests. On this target it cannot print, and the first failure ends it.

import { readFileSync } from "node:fs";

let hasKernel = false;
const runner = {
  print: (at, length) => console.error(Buffer.from(exports.memory.buffer, at, length).toString()),
  found_kernel: () => (hasKernel = true),
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { runner });
const { exports } = instance;

// Far enough to name the test that failed.
Error.stackTraceLimit = 40;
exports.print_panics();
if (exports.main(0, 0) !== 0 || !hasKernel) {
  throw new Error("the tests did not run");
}
console.log("the kernels' tests pass in WebAssembly");
