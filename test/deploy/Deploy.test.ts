import { Either, Schema } from "effect"
import { CustomResource, Deploy, Kinds } from "effect-kube"
import { Webhook } from "effect-kube/webhook"
import { expect, it } from "vitest"
import website from "../../docs/examples/website/deploy.js"
import { rules } from "../../docs/examples/website/hooks.js"
import { AllWebsites } from "../../docs/examples/website/versions.js"
import { Website } from "../../docs/examples/website/Website.js"
import { base, objectsOf, rulesOf } from "./rules.js"

const { ConfigMap, Deployment, Node, Pod, Secret } = Kinds

it("the Website operator gets these objects and rules", () => {
  expect(objectsOf(website).map(({ kind }) => kind)).toEqual(
    `Namespace CustomResourceDefinition ServiceAccount ClusterRole ClusterRoleBinding Role RoleBinding
    MutatingWebhookConfiguration ValidatingWebhookConfiguration Service Deployment`.split(/\s+/),
  )
  expect(rulesOf(website)).toEqual([
    "* events create,patch",
    "* websites get,list,watch,patch",
    "* websites/status patch",
    "* customresourcedefinitions[websites.example.com] get,create,patch",
    "* deployments list,watch,create,patch,delete",
    "* websites/finalizers update",
    "* services list,watch,create,patch,delete",
    "* mutatingwebhookconfigurations[website] get,create,patch",
    "* validatingwebhookconfigurations[website] get,create,patch",
    "* customresourcedefinitions/status[websites.example.com] patch",
    "website-system leases create",
    "website-system leases[website] get,update",
    "website-system secrets[website-webhook-tls] get,create,patch",
    "website-system endpointslices list",
  ])
})

it("a definition is marked to be kept, stays when it gains a converter, and names none without one", () => {
  const definitionOf = (options) => objectsOf(options).find(({ kind }) => kind === "CustomResourceDefinition")
  const [plain, converted] = [{ definitions: [Website] }, { definitions: [Website], webhooks: website.webhooks }].map(
    definitionOf,
  )
  for (const { metadata } of [plain, converted]) {
    expect(metadata.annotations).toMatchObject({
      "helm.sh/resource-policy": "keep",
      "kustomize.toolkit.fluxcd.io/prune": "disabled",
      "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
    })
  }
  expect(plain.spec.conversion).toEqual({ strategy: "None" })
  expect(converted.spec.conversion.webhook.clientConfig).toEqual({
    service: { name: "website-webhook", namespace: "shop-system", port: 443, path: "/convert.websites.example.com" },
  })
})

it("a converter whose definition is not listed is refused, since the definition would go with it", () => {
  expect(Deploy.manifests({ ...base, webhooks: website.webhooks }).left).toMatchObject({
    field: "definitions",
    detail: expect.stringContaining("websites.example.com"),
  })
})

it("a watched custom resource's definition may be read, unless that alone would take a cluster-wide right", () => {
  const rule = "* customresourcedefinitions[websites.example.com] get"
  const permissions = { namespaces: "own", watches: [Website] }
  expect(rulesOf({ permissions: { watches: [Website, Deployment] } }).slice(2)).toEqual([rule])
  expect(rulesOf({ permissions: { finalizes: [Website] } })).toContain(rule)
  expect(rulesOf({ permissions, definitions: [Website] })).toContain(rule)
  expect(rulesOf({ permissions })).toEqual(["shop-system websites list,watch"])
})

it("a hook that judges a scale may read the object", () => {
  const hookOn = (options) => Webhook.validate({ name: "a.example.com", for: Deployment, handle: () => {}, ...options })
  expect(rulesOf(withHook(hookOn()))).toContain("* deployments get")
  expect(rulesOf(withHook(hookOn({ scale: false })))).not.toContain("* deployments get")
})

it.each([
  [{ namespaces: ["a", "b"], watches: [Pod, Node] }, ["a pods list,watch", "b pods list,watch", "* nodes list,watch"]],
  [{ namespaces: "own", gets: [{ resource: Secret, names: ["key"] }] }, ["shop-system secrets[key] get"]],
  [
    [{ gets: [Pod] }, { namespaces: ["a"], gets: [Pod], deletes: [Pod] }],
    ["* pods get", "a pods delete"],
  ],
  [{ applies: [{ resource: ConfigMap, owner: Pod }] }, ["* configmaps get,create,patch", "* pods/finalizers update"]],
  [{ patches: [{ resource: Deployment, subresource: "scale" }] }, ["* deployments/scale patch"]],
  [{ recordsEvents: [Node] }, ["default events create,patch"]],
  [{ namespaces: [], watches: [Pod] }, []],
  [{ rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }] }, ["* pods get"]],
])("permissions give the least rules that serve (%#)", (permissions, rules) => {
  expect(rulesOf({ permissions })).toEqual(rules)
})

it("the Service reaches the Pods' webhook port, and readiness does not wait for what waits for the converter", () => {
  const [service, { spec }] = objectsOf(website).slice(-2)
  const [container] = spec.template.spec.containers
  expect(service.spec.selector).toEqual(spec.template.metadata.labels)
  expect(container.ports).toContainEqual({ name: service.spec.ports[0].targetPort, containerPort: 9443 })
  expect([container.readinessProbe.httpGet.path, spec.replicas]).toEqual(["/readyz/webhook", 2])
})

it("without an election two Pods never overlap, and a namespace that is named is not created", () => {
  const objects = objectsOf({ namespace: "ops", container: { env: [{ name: "A", value: "b" }], args: ["-v"] } })
  expect(objects.map(({ kind }) => kind)).toEqual(["ServiceAccount", "Deployment"])
  const { replicas, strategy, template } = objects[1].spec
  expect([replicas, strategy.type]).toEqual([1, "Recreate"])
  expect(template.spec.containers[0]).toMatchObject({
    args: ["-v"],
    env: [{ name: "POD_NAME" }, { name: "POD_NAMESPACE" }, { name: "A" }],
  })
})

const withHook = (hook) => ({ webhooks: { ...website.webhooks, hooks: [hook] } })
const size = Schema.Int.pipe(Schema.filter((count) => count !== 13))
const uncheckable = {
  ...AllWebsites.spokes[0],
  resource: CustomResource.make({ ...Website, version: "v0", spec: Schema.Struct({ size }) }),
}

it.each([
  ["name", { name: "Shop" }],
  ["image", { image: undefined }],
  ["replica", { replica: 2 }],
  ["permissions.watch", { permissions: { watch: [Pod] } }],
  ["permissions.watches[0]", { permissions: { watches: ["pods"] } }],
  ["permissions.gets[0].names", { permissions: { gets: [{ resource: Secret, names: [] }] } }],
  ["definitions[0]", { definitions: [AllWebsites] }],
  ["definitions[1]", { definitions: [Website, Website] }],
  ["name", withHook({ ...rules, name: "rules" })],
  [
    "spec.size",
    {
      definitions: [Website],
      ...withHook(Webhook.convert(CustomResource.versions({ hub: Website, spokes: [uncheckable] }))),
    },
  ],
  ["webhooks.port", { webhooks: { ...website.webhooks, port: 8081 } }],
  ["webhooks.service", { webhooks: { ...website.webhooks, service: { name: "a", namespace: "other" } } }],
])("a mistake in %s is named", (field, options) => {
  expect(Deploy.manifests({ ...base, ...options })).toMatchObject({ left: { _tag: "InvalidInput", field } })
})

it("connecting to Pods takes both verbs that servers ask for, and reading the Pod", () => {
  expect(rulesOf({ permissions: { connectsToPods: ["exec", "portForward"] } })).toEqual([
    "* pods get",
    "* pods/exec get,create",
    "* pods/portforward get,create",
  ])
  const refusal = Either.flip(Deploy.manifests({ ...base, permissions: { connectsToPods: ["shell"] } }))
  expect(Either.getOrThrow(refusal).message).toContain('expected "exec", "attach" or "portForward"')
})
