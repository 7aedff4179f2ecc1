/** From test/package. */
export const API_REPORT = "api-report.txt"

/** What marks an example in the manual as only for this edition. */
export const EDITION = "effect3"

/** The spellings that a program in text needs. */
export const SPELLING = {
  service: (name, shape) => `class ${name} extends Context.Tag("${name}")<${name}, ${shape}>() {}`,
  contextOf: "Effect.Effect.Context",
  errorOf: "Effect.Effect.Error",
}

/** What `NodeRuntime.runMain` exits with after SIGTERM. */
export const STOPPED = 0
