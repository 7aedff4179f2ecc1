/** From test/package. */
export const API_REPORT = "api-report.txt"

/** Whether a page of the manual has examples for this edition. */
export const isForEdition = ({ file }) => file !== "docs/effect-4.md"

/** The spellings that a program in text needs. */
export const SPELLING = {
  service: (name, shape) => `class ${name} extends Context.Tag("${name}")<${name}, ${shape}>() {}`,
  contextOf: "Effect.Effect.Context",
  errorOf: "Effect.Effect.Error",
}

/** What `NodeRuntime.runMain` exits with after SIGTERM. */
export const STOPPED = 0
