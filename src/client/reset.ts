import { stringAt } from "../internal/json.js"
import type { TransportError } from "../model/KubeError.js"

/** From Node, undici and Bun. The last two are HTTP/2's RST_STREAM and GOAWAY with an error. */
const CODES = /^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET|ERR_HTTP2_STREAM_ERROR|ERR_HTTP2_SESSION_ERROR)$/
/** Deno's fetch and the in-memory server give no code. */
const MESSAGES = /connection (?:was )?reset|connection closed before/i

/** The error for a connection or stream that ended under a request, where the runtime reports none of its own. */
export const resetError = (message: string): Error => Object.assign(new Error(message), { code: "ECONNRESET" })

const hasResetCode = (thrown: unknown, depth = 0): boolean =>
  thrown instanceof Error &&
  depth < 4 &&
  (CODES.test(stringAt(thrown, "code") ?? "") || hasResetCode(thrown.cause, depth + 1))

/** Whether a connection was made and then broke. A refused connection, a bad certificate and a timeout are not that. */
export const isReset = ({ cause, detail }: TransportError): boolean => hasResetCode(cause) || MESSAGES.test(detail)
