// Serves this folder on localhost, opens a page of it in headless Chromium, and prints its console.
//
//     node run.mjs 'index.html?steps=10' '^checksum' [SCREENSHOT.png]
//
// It succeeds a moment after a line matches the pattern, unless the page or WebGPU has reported an error.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFile, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const [page, last_line, screenshot] = process.argv.slice(2);
const MOST_SECONDS = 300;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

const server = createServer((request, response) => {
  const path = join(dirname(process.argv[1]), new URL(request.url, "http://localhost").pathname);
  readFile(path, (error, bytes) =>
    response.writeHead(error ? 404 : 200, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(bytes));
});
await once(server.listen(0, "127.0.0.1"), "listening");

const profile = mkdtempSync(join(tmpdir(), "alinea-page-"));
const flags = [
  "--headless", "--remote-debugging-pipe", `--user-data-dir=${profile}`, "--no-first-run", "--window-size=960,680",
  "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
  // WebGPU and the canvas both run on SwiftShader, which comes with Chromium.
  "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader",
  // It compiles a long shader for longer than the watchdog allows.
  "--disable-gpu-watchdog",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const browser = spawn("chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
const closed = once(browser, "exit");

// The DevTools protocol: messages in JSON, each ended by a zero.
const replies = [];
const call = (method, params, sessionId) => new Promise((reply) =>
  browser.stdio[3].write(JSON.stringify({ id: replies.push(reply) - 1, method, params, sessionId }) + "\0"));

let succeed, fail, unread = "";
const matched = new Promise((resolve) => (succeed = resolve));
const failed = new Promise((_, reject) => (fail = reject));
browser.stdio[4].setEncoding("utf8").on("data", (text) => {
  const messages = (unread + text).split("\0");
  unread = messages.pop();
  for (const { id, result, method, params } of messages.map((message) => JSON.parse(message))) {
    replies[id]?.(result);
    if (method === "Runtime.exceptionThrown") fail(params.exceptionDetails.exception?.description);
    // WebGPU's validation errors come as warnings.
    if (method === "Log.entryAdded" && ["warning", "error"].includes(params.entry.level)) fail(params.entry.text);
    if (method === "Runtime.consoleAPICalled") {
      const line = params.args.map((argument) => argument.value).join(" ");
      const callers = params.stackTrace.callFrames.map((frame) => frame.functionName).filter((name) => /alinea/.test(name));
      if (line.startsWith("error")) fail([line, ...callers].join("\n  in "));
      else console.log(line);
      if (line.match(last_line)) succeed();
    }
  }
});
browser.stdio[3].on("error", fail);
closed.then(() => fail("Chromium has ended"), fail);
setTimeout(fail, MOST_SECONDS * 1000, `no line matched ${last_line} in ${MOST_SECONDS} s`);

async function visit() {
  const { targetId } = await call("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });
  await call("Runtime.enable", {}, sessionId);
  await call("Log.enable", {}, sessionId);
  await call("Page.navigate", { url: `http://127.0.0.1:${server.address().port}/${page}` }, sessionId);
  await matched;
  await sleep(500);
  if (screenshot) writeFileSync(screenshot, (await call("Page.captureScreenshot", {}, sessionId)).data, "base64");
}

const status = await Promise.race([visit(), failed]).then(() => 0, (reason) => (console.error(`${page}: ${reason}`), 1));
call("Browser.close");
setTimeout(() => browser.kill("SIGKILL"), 5000);
await closed.catch(() => {});
await rm(profile, { recursive: true, force: true, maxRetries: 10 });
process.exit(status);
