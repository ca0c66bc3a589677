// Prints the bytes of a folder's files: as they are, and with gzip and brotli at their best.

const fs = require("node:fs");
const { join } = require("node:path");
const zlib = require("node:zlib");

const folder = process.argv[2];
const paths = fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const files = paths.filter((path) => fs.statSync(path).isFile()).map((path) => fs.readFileSync(path));
const gzip = (file) => zlib.gzipSync(file, { level: 9 });
for (const pack of [(file) => file, gzip, (file) => zlib.brotliCompressSync(file)]) {
  console.log(String(files.reduce((sum, file) => sum + pack(file).length, 0)));
}
