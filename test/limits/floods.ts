import { pipeline, Readable } from "node:stream"

const MIB = 2 ** 20
const PADDING = "x".repeat(6000)

const object = (name, version) =>
  `{"metadata":{"name":"${name}","uid":"${name}","resourceVersion":"${version}"},"data":{"a":"${PADDING}"}}`
const event = (type, json) => `{"type":"${type}","object":${json}}\n`
const page = (items, token = "") => `{"metadata":{"resourceVersion":"1","continue":"${token}"},"items":[${items}]}`
/** Parsed, this would be several times the size of the child's heap. */
const deep = () =>
  `{"metadata":{"name":"a","uid":"a","resourceVersion":"2"},"x":${"[".repeat(7 * MIB)}${"]".repeat(7 * MIB)}}`

/** Far more than the child could hold, which for a test is as good as endless. */
function* endless(opening, part = () => "x".repeat(MIB)) {
  yield opening
  for (let n = 2, sent = 0; sent < 2048 * MIB; n++) {
    const text = part(n)
    sent += text.length
    yield text
  }
}

function* churn(count, events) {
  for (let n = 1; n <= count; n++) yield events(2 * n)
  yield event("ADDED", object("last", 3 * count))
}

/** The namespace of a request chooses its flood. A flood with no `list` has an empty one. */
const FLOODS = {
  line: { watch: () => endless('{"type":"ADDED","object":"') },
  body: { list: () => endless('{"items":["') },
  error: { status: 500, list: () => endless("") },
  objects: {
    list: (n) => [
      page(
        Array.from({ length: 500 }, (_, i) => object(`o${n}-${i}`, 1)),
        n + 1,
      ),
    ],
    watch: () => endless("", (n) => event("ADDED", object(`o${n}`, n))),
  },
  empty: { list: (n) => [page([], n + 1)] },
  "deep-page": { list: () => [page([deep()])] },
  "deep-line": { watch: () => [event("ADDED", deep())] },
  updates: { watch: () => churn(20_000, (n) => event("MODIFIED", object(`o${n % 100}`, n))) },
  deletions: {
    watch: () => churn(8000, (n) => event("ADDED", object(`o${n}`, n)) + event("DELETED", object(`o${n}`, n + 1))),
  },
  unread: { watch: () => endless("", (n) => event("MODIFIED", object("a", n))) },
}

/** Answers as a broken API server would. */
export const flood = (response, request) => {
  const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1")
  const { status = 200, list = () => [page([])], watch } = FLOODS[pathname.split("/")[4]]
  const watching = searchParams.has("watch")
  const body = Readable.from(watching ? watch() : list(Number(searchParams.get("continue"))))
  response.writeHead(status)
  if (watching)
    body.pipe(
      response.on("close", () => body.destroy()),
      { end: false },
    )
  else pipeline(body, response, () => {})
}
