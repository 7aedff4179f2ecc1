import type { Call } from "./call.js"
import type { Document } from "./document.js"

/** Who may call the server, and what becomes of what they write. Without these, anyone may, and nothing does. */
export interface Admission {
  /** A request that this rejects gets a 401. */
  authenticate?: (call: Call) => boolean
  /** A mutating webhook for whole objects. As on a real server, no field manager comes to own what it changes. */
  mutate?: (object: Document, old: Document | undefined, call: Call) => Document
}
