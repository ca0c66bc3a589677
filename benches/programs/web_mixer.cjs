// Plays `web_mixer.rs` for `peers/wasm.rs`. A request is a count of bytes and then so many of
// positions. Its reply is the nanoseconds that playing took, and then the frames.

const { readSync, writeSync } = require("node:fs");

const [glue, library, voices] = process.argv.slice(2);
// The standard output is for replies.
globalThis.console = new console.Console(process.stderr);
const player = new (require(glue).Player)(library, Number(voices));

/** Ends the process where the input does. */
function read(length) {
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length; ) {
    done += readSync(0, bytes, done, length - done) || process.exit();
  }
  return bytes.buffer;
}

function write(numbers) {
  for (let done = 0; done < numbers.byteLength; ) {
    done += writeSync(1, numbers, done);
  }
}

for (;;) {
  const [length] = new Uint32Array(read(4));
  player.set_path(new Float32Array(read(length)));
  const since = process.hrtime.bigint();
  player.play();
  write(Float64Array.of(Number(process.hrtime.bigint() - since)));
  write(player.samples());
}
