import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { Either, Schema } from "effect"
import { Crd, CustomResource } from "effect-kube"
import * as Schemas from "effect-kube/schemas"
import { expect, it } from "vitest"
import { libraries } from "../edition/effect3/libraries.js"
import { app, bundle } from "../runtimes/app.js"
import { problemsOf } from "../support/compile.js"

const names = { group: "example.com", version: "v1", kind: "App", plural: "apps" }
const App = CustomResource.make({ ...names, spec: Schema.Struct({ template: Schemas.PodTemplateSpec }) })

it("a definition has Kubernetes' own list and map types", () => {
  const root = Either.getOrThrow(Crd.manifest(App)).spec.versions[0].schema.openAPIV3Schema
  const { metadata, spec } = root.properties.spec.properties.template.properties
  const { containers, tolerations, nodeSelector, imagePullSecrets } = spec.properties
  const keyedBy = (...keys) => ({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys })
  expect(Object.keys(metadata.properties)).toEqual(["annotations", "finalizers", "labels", "name", "namespace"])
  expect(containers).toMatchObject(keyedBy("name"))
  expect(containers.items.properties.ports).toMatchObject(keyedBy("containerPort", "protocol"))
  expect(tolerations).toMatchObject({ "x-kubernetes-list-type": "atomic" })
  expect(nodeSelector).toMatchObject({ "x-kubernetes-map-type": "atomic" })
  expect(imagePullSecrets.items).toMatchObject({
    "x-kubernetes-map-type": "atomic",
    properties: { name: { default: "" } },
  })
})

it("a quantity can have a default and be immutable", () => {
  const [{ S, declare }] = libraries
  const size = S.optionalWith(CustomResource.immutable(Schemas.Quantity), { default: () => "1Gi" })
  const root = Either.getOrThrow(Crd.manifest(declare({ spec: S.Struct({ size }) }))).spec.versions[0].schema
  expect(root.openAPIV3Schema.properties.spec.properties.size).toMatchObject({
    "x-kubernetes-int-or-string": true,
    "x-kubernetes-validations": [{ rule: "self == oldSelf" }],
    default: "1Gi",
  })
})

it("the fields of a later Kubernetes survive decoding and encoding", () => {
  const container = { name: "a", later: [1], resources: { limits: { cpu: "1" }, later: true } }
  const object = { metadata: {}, spec: { template: { spec: { containers: [container], later: {} } } } }
  const decoded = Either.getOrThrow(App.codec.decode(object))
  expect(decoded).toEqual(object)
  expect(Either.getOrThrow(App.codec.encode(decoded))).toEqual(object)
})

it("a bundle holds only the Schemas that a program uses", async () => {
  const entry = join(app, "schemas.js")
  writeFileSync(entry, 'import * as Schemas from "effect-kube/schemas"; console.log(Schemas.Toleration)')
  const code = await bundle(entry, { minify: true, external: ["effect", "@effect/*"] })
  expect(code).toContain("tolerationSeconds")
  expect(code).not.toMatch(/containerPort|matchLabels|maxSurge/)
})

it.each([true, false])("values go into a manifest with no cast; exactOptionalPropertyTypes: %s", (isExact) => {
  const code = `import { Schema } from "effect"
    import { type ClientService, CustomResource, Kinds } from "effect-kube"
    import * as Schemas from "effect-kube/schemas"
    export const App = CustomResource.make({
      ...${JSON.stringify(names)},
      spec: Schema.Struct({
        template: Schemas.PodTemplateSpec,
        storage: CustomResource.immutable(Schemas.Quantity),
        resources: Schema.optional(Schemas.ResourceRequirements),
        tolerations: Schema.optional(Schema.Array(Schemas.Toleration)),
        args: Schema.Array(Schema.String),
      }),
    })
    export const writes = (client: ClientService, { spec }: CustomResource.Type<typeof App>) => {
      const { template, storage, resources, tolerations, args } = spec
      const set: Kinds.StatefulSet = {
        spec: { selector: {}, template, volumeClaimTemplates: [{ spec: { resources: { requests: { storage } } } }] },
      }
      const pod = { spec: { containers: [{ name: "main", resources, args }], tolerations } }
      return [
        client.apply(Kinds.StatefulSet, set),
        client.apply(Kinds.Pod, pod),
        client.create(Kinds.Pod, pod),
        client.create(App, { spec: { ...spec, resources: { limits: { cpu: 2 } } } }),
        // @ts-expect-error
        client.apply(Kinds.Pod, { spec: { tolerations: args } }),
      ]
    }`
  expect(problemsOf({ "schemas.ts": code }, { exactOptionalPropertyTypes: isExact })).toEqual([])
})
