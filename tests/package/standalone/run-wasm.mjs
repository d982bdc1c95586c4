// Runs a program that was built for wasm32-unknown-unknown. A panic traps, which fails the run.
import { readFileSync } from "node:fs";

const print_line = (start, len) =>
  console.log(Buffer.from(instance.exports.memory.buffer, start, len).toString());
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { print_line } });
instance.exports.main();
