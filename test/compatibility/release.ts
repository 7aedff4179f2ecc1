import { readFileSync } from "node:fs"
import { join } from "node:path"
import { root } from "../docs/pages.js"

/** What `record.ts` kept of the release, from the checkout's root. Nothing in it is ever edited. */
export const fixtures = "test/compatibility/fixtures/939e3b0"

export const readFixture = (name) => readFileSync(join(root, fixtures, name), "utf8")
