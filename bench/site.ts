import { join } from "node:path"
import { ROOT } from "./build.js"
import type { Sample } from "./job.js"
import type { Runtime } from "./plan.js"

/** Where and how the workers run. */
export interface Site {
  /** The build. */
  readonly folder: string
  readonly node: string
  /** Makes each Node worker write a CPU profile there. */
  readonly profile: string | undefined
  readonly onSample: (row: string, sample: Sample) => void
}

export const programOf = (runtime: Runtime, node: string): string =>
  runtime === "node" ? node : join(ROOT, "node_modules/.bin", runtime)

/** The file for the CPU profile of a live suite's row, if profiles are wanted. */
export const profileOf = (site: Site, suite: string, row: string): string | undefined =>
  site.profile && join(site.profile, suite, `${row}.cpuprofile`)
