import { readFileSync } from "node:fs"

/** The commit of each release. `record.ts` made its folder of fixtures, in which nothing is ever edited. */
export const RELEASES = ["939e3b0", "21f18bd"]

/** The releases that have checkpoints, sharding and the webhook server. */
export const LATER_RELEASES = RELEASES.slice(1)

export const readFixture = (release, name) =>
  readFileSync(new URL(`fixtures/${release}/${name}`, import.meta.url), "utf8")
