/** True in a page and in its workers. Only there does `fetch` drop the headers that a script may not set. */
export const isBrowser = (): boolean =>
  !new Request("http://localhost/", { headers: { "accept-encoding": "identity" } }).headers.has("accept-encoding")
