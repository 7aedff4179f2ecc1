// From Kubernetes 1.37 a streaming list is gzipped as one member for each flush. Chromium decodes the first member
// and then says nothing more, so live events must never follow a snapshot in a gzipped body.
import { isBrowser } from "../internal/browser.js"
import type { ApiResponse } from "../model/api.js"

export const REFUSE_GZIP = { "accept-encoding": "identity" }

/** A browser drops that header from a request, and across origins it hides the answer's `Content-Encoding`. */
export const mayBeGzipped = ({ status, headers }: ApiResponse): boolean =>
  headers["content-encoding"] === "gzip" || (status !== 101 && isBrowser())
