/** What differs between the editions in the project that `effect-kube init` makes. */
export const STARTER = {
  dependencies: ["@effect/platform-node", "effect"],
  resourceImports: "Effect, Schema",
  replicas: `Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: 50 })).pipe(
      Schema.withDecodingDefaultKey(Effect.succeed(1)),
    )`,
  scopedTest: "it.effect",
}
