/** What differs between the editions in the project that `effect-kube init` makes. */
export const STARTER = {
  dependencies: ["@effect/platform", "@effect/platform-node", "effect"],
  resourceImports: "Schema",
  replicas: "Schema.optionalWith(Schema.Int.pipe(Schema.between(0, 50)), { default: () => 1 })",
  scopedTest: "it.scoped",
}
