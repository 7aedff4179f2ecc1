/**
 * True in a page and in its workers. Only there does `fetch` drop the headers that a script may not set. The first test
 * keeps Node from compiling the WebAssembly behind `Request`.
 */
export const isBrowser = (): boolean =>
  "location" in globalThis &&
  !new Request("http://localhost/", { headers: { "accept-encoding": "identity" } }).headers.has("accept-encoding")
