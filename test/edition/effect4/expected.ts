/** From the generated project's test/package, back to the repository. */
export const API_REPORT = "../../../../../test/package/api-report-effect4.txt"

/** Whether a page of the manual has examples for this edition. */
export const isForEdition = ({ file }) => file === "docs/effect-4.md" || file === "README.md"

/** The spellings that a program in text needs. */
export const SPELLING = {
  service: (name, shape) => `class ${name} extends Context.Service<${name}, ${shape}>()("${name}") {}`,
  contextOf: "Effect.Services",
  errorOf: "Effect.Error",
}

/** What `NodeRuntime.runMain` exits with after SIGTERM. */
export const STOPPED = 130
