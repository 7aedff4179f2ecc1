import { Effect, Layer, Logger, LogLevel } from "effect"
import { Connection, Kinds, Kube } from "effect-kube"
import { beforeAll, expect } from "vitest"
import { startPlane } from "../runtimes/plane.js"
import { restore } from "./restore.js"

export const rule = (group, resources, verbs) => ({ apiGroups: [group], resources, verbs })

/** A real server that holds one recording of a release, and has a user for each entry of `rights`. */
export const withRecording = async (release, file, rights) => {
  const { server, token, run, client: admin } = await startPlane()
  const restored = []
  beforeAll(async () => {
    restored.push(...(await run(restore(release, file))))
  })

  /** An object as the release left it. */
  const stored = ({ kind }, ref) =>
    restored.find(
      (object) =>
        object.kind === kind && object.metadata.name === ref.name && object.metadata.namespace === ref.namespace,
    )
  const expectUntouched = (resource, ref) =>
    Effect.map(admin.get(resource, ref), (object) => expect(object).toEqual(stored(resource, ref)))
  beforeAll(async () => {
    for (const [name, rules] of Object.entries(rights)) {
      const apiGroup = "rbac.authorization.k8s.io"
      const binding = { roleRef: { apiGroup, kind: "ClusterRole", name }, subjects: [{ apiGroup, kind: "User", name }] }
      await run(admin.create(Kinds.ClusterRole, { metadata: { name }, rules }))
      await run(admin.create(Kinds.ClusterRoleBinding, { metadata: { name }, ...binding }))
    }
  })

  /** Runs today's code as one of those users. The test is shown its writes, dry runs among them, and its reconciles. */
  const as = (user, test) => {
    const seen = { writes: [], reconciles: 0 }
    const spy = {
      name: "spy",
      aroundReconcile: (_, next) => Effect.tap(next, () => seen.reconciles++),
      aroundRequest: (request, next) => {
        const { verb, resource, name, subresource } = request
        const write = [verb, resource.plural, name, subresource].filter(Boolean).join(" ")
        if (!["get", "list", "watch"].includes(verb)) seen.writes.push(write)
        return next(request)
      },
    }
    const connection = Connection.layer({ server, token, headers: { "impersonate-user": user } })
    return Effect.gen(() => test(seen)).pipe(
      Effect.scoped,
      Effect.provide(Layer.provide(Kube.layer({ plugins: [spy] }), connection)),
      Logger.withMinimumLogLevel(LogLevel.Warning),
      run,
    )
  }

  return { admin, restored, stored, expectUntouched, as }
}
