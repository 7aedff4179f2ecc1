import process from "node:process"

/** Importing `node:http` reads all of its exports, and on Node 22 its `WebSocket` compiles the WASM parser of fetch. */
export const http = process.getBuiltinModule("node:http")
