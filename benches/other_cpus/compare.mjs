// Times batches beside glam in WebAssembly, and counts their instructions on aarch64 under qemu.
//
//     node benches/other_cpus/compare.mjs [wasm | neon]
//
// It needs what `.ci/optimized/other-cpus.sh` installs.

import { execFileSync, execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

// Otherwise a short run may end before the engine has optimized its loop.
setFlagsFromString("--no-liftoff");

const out = "target/other-cpus-bench";
execSync(
    `cargo build --release -p alinea-other-cpus --target-dir ${out} --target wasm32-unknown-unknown ` +
        `--target aarch64-unknown-linux-gnu -Zbuild-std=std,panic_abort -Zbuild-std-features= --config 'profile.release.panic="abort"'`,
    {
        stdio: "inherit",
        env: {
            ...process.env,
            RUSTC_BOOTSTRAP: "1",
            CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: "-C target-feature=+simd128",
            CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER: "aarch64-linux-gnu-gcc",
        },
    },
);

const qemu = `qemu-aarch64 -L /usr/aarch64-linux-gnu`;
const program = `${out}/aarch64-unknown-linux-gnu/release/jobs`;
const shell = (command) => execFileSync("sh", ["-c", command], { encoding: "utf8" }).trim();
const wasm = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(`${out}/wasm32-unknown-unknown/release/jobs.wasm`))).exports;

// Where the engine's stack happens to lie can double a loop's time, so the turns vary it.
const atDepth = (depth, work) => (depth ? [atDepth(depth - 1, work)] : work());

function nanoseconds(work, contestant) {
    const elements = wasm.choose(work, contestant);
    let best = Infinity;
    for (let turn = 0, end = performance.now() + 300; elements && performance.now() < end; turn++) {
        const start = performance.now();
        atDepth((turn % 16) * 3, () => wasm.run(200));
        best = Math.min(best, ((performance.now() - start) * 1e6) / (200 * elements));
    }
    return best;
}

// With one instruction to a block, qemu's log has a line for each.
function instructions(work, contestant) {
    const elements = Number(shell(`${qemu} ${program} ${work} ${contestant} 0`));
    const count = (rounds) => shell(`${qemu} -singlestep -d exec,nochain -D ${out}/log ${program} ${work} ${contestant} ${rounds} >/dev/null; wc -l <${out}/log`);
    return elements ? (count(2) - count(1)) / elements : Infinity;
}

const tables = { wasm: ["WebAssembly, ns", nanoseconds], neon: ["aarch64, instructions", instructions] };
for (const [heading, measure] of process.argv[2] ? [tables[process.argv[2]]] : Object.values(tables)) {
    console.log(`\n| ${heading} | \`Soa\` | slice | glam | glam over \`Soa\` | glam over slice |\n| --- |${" ---: |".repeat(5)}`);
    shell(`${qemu} ${program}`).split("\n").forEach((name, work) => {
        const [soa, slice, ...theirs] = [0, 1, 2, 3].map((contestant) => measure(work, contestant));
        const glam = Math.min(...theirs);
        console.log(`| ${name} | ${[soa, slice, glam, glam / soa, glam / slice].map((x) => x.toPrecision(x < 1 ? 2 : 3)).join(" | ")} |`);
    });
}
