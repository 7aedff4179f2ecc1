/** From the generated project's test/package, back to the repository. */
export const API_REPORT = "../../../../../test/package/api-report-effect4.txt"

/** What marks an example in the manual as only for this edition. */
export const EDITION = "effect4"

/** The spellings that a program in text needs. */
export const SPELLING = {
  service: (name, shape) => `class ${name} extends Context.Service<${name}, ${shape}>()("${name}") {}`,
  contextOf: "Effect.Services",
  errorOf: "Effect.Error",
}

/** What `NodeRuntime.runMain` exits with after SIGTERM. */
export const STOPPED = 130
