import { once } from "node:events"
import { createServer } from "node:http"
import { onTestFinished } from "vitest"

/** Serves HTTP on a free port of 127.0.0.1 until the test ends, and gives the port. */
export const serve = async (handler) => {
  const server = createServer(handler).listen(0, "127.0.0.1")
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })
  await once(server, "listening")
  return server.address().port
}
