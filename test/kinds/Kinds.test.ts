import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { Kinds } from "effect-kube"
import { expect, it } from "vitest"
import { app, bun, bundle, execute } from "../runtimes/app.js"
import { problemsOf } from "../support/compile.js"

const entry = join(app, "kinds.js")
const bundleOf = (code) => {
  writeFileSync(entry, code)
  return bundle(entry, { minify: true })
}
const kindsIn = (code) => Object.keys(Kinds).filter((name) => code.includes(`"${Kinds[name].kind}"`))

it("esbuild keeps only the kinds that a program takes from effect-kube/kinds", async () => {
  expect(kindsIn(await bundleOf('import * as Kinds from "effect-kube/kinds"; console.log(Kinds.Pod)'))).toEqual(["Pod"])
})

it("a controller brings no kind that it does not use", async () => {
  const code = await bundleOf('export { Controller, Informer, Kube } from "effect-kube"')
  expect(kindsIn(code)).toContain("Event")
  expect(kindsIn(code).filter((name) => ["FlowSchema", "Ingress", "StorageClass"].includes(name))).toEqual([])
})

it("from the main entry point, Bun keeps only the kinds in use, and the others cost esbuild under 2 KB", async () => {
  const whole = await bundleOf('import { Kinds } from "effect-kube"; console.log(Kinds.Pod)')
  expect(kindsIn(await execute([bun[0], "build"], [entry, "--minify"]))).toEqual(["Pod"])

  // esbuild keeps every member of a namespace that another module re-exports.
  const least = await bundleOf('import { Pod } from "effect-kube/kinds"; console.log(Pod)')
  expect(gzipSync(whole).length - gzipSync(least).length).toBeLessThan(2000)
})

it("Conditions takes the built-in kinds with their nulls, and an object that was read has no null creation time", () => {
  const code = `import { Conditions, type Kinds, type Live } from "effect-kube"
    export const read = (object: Kinds.Deployment | Kinds.Pod | Kinds.Node | Kinds.CustomResourceDefinition) => [
      Conditions.isTrue(object, "Ready"),
      Conditions.get(object.status?.conditions, "Ready")?.reason,
      Conditions.diff(object.status?.conditions, []),
    ]
    export const created = (pod: Live<Kinds.Pod>): string | undefined => pod.metadata.creationTimestamp`
  expect(problemsOf({ "conditions.ts": code })).toEqual([])
})

it("a kind's type takes a Schema's readonly arrays and optional fields, and a Secret's takes Redacted text", () => {
  const code = `import type * as Redacted from "effect/Redacted"
    import { Checksum, type ClientService, Kinds, Secrets } from "effect-kube"
    declare const spec: { readonly args: ReadonlyArray<string>; readonly image?: string | undefined }
    declare const client: ClientService
    declare const password: Redacted.Redacted
    export const pod: Kinds.Pod = { spec: { containers: [{ name: "main", args: spec.args, image: spec.image }] } }
    export const secret: Kinds.Secret = { stringData: { password } }
    export const writes = [client.create(Kinds.Pod, pod), client.apply(Kinds.Secret, { stringData: { password } })]
    export const uses = (map: Kinds.ConfigMap) => [Checksum.of(secret, map), Secrets.value(secret, "password")]
    // @ts-expect-error
    client.apply(Kinds.Secret, { data: { password } })
    // @ts-expect-error
    Checksum.of(pod)`
  expect(problemsOf({ "manifests.ts": code })).toEqual([])
})
