import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { Kinds, Resource } from "effect-kube"
import { expect, it } from "vitest"
import { app, bun, bundle, execute } from "../runtimes/app.js"

const RELEASED = `
  ConfigMap v1 configmaps Namespaced
  Endpoints v1 endpoints Namespaced
  LimitRange v1 limitranges Namespaced
  Namespace v1 namespaces Cluster
  Node v1 nodes Cluster
  PersistentVolume v1 persistentvolumes Cluster
  PersistentVolumeClaim v1 persistentvolumeclaims Namespaced
  Pod v1 pods Namespaced
  ResourceQuota v1 resourcequotas Namespaced
  Secret v1 secrets Namespaced
  Service v1 services Namespaced
  ServiceAccount v1 serviceaccounts Namespaced
  ControllerRevision apps/v1 controllerrevisions Namespaced
  DaemonSet apps/v1 daemonsets Namespaced
  Deployment apps/v1 deployments Namespaced
  ReplicaSet apps/v1 replicasets Namespaced
  StatefulSet apps/v1 statefulsets Namespaced
  CronJob batch/v1 cronjobs Namespaced
  Job batch/v1 jobs Namespaced
  HorizontalPodAutoscaler autoscaling/v2 horizontalpodautoscalers Namespaced
  Lease coordination.k8s.io/v1 leases Namespaced
  EndpointSlice discovery.k8s.io/v1 endpointslices Namespaced
  Event events.k8s.io/v1 events Namespaced
  Ingress networking.k8s.io/v1 ingresses Namespaced
  IngressClass networking.k8s.io/v1 ingressclasses Cluster
  NetworkPolicy networking.k8s.io/v1 networkpolicies Namespaced
  PodDisruptionBudget policy/v1 poddisruptionbudgets Namespaced
  ClusterRole rbac.authorization.k8s.io/v1 clusterroles Cluster
  ClusterRoleBinding rbac.authorization.k8s.io/v1 clusterrolebindings Cluster
  Role rbac.authorization.k8s.io/v1 roles Namespaced
  RoleBinding rbac.authorization.k8s.io/v1 rolebindings Namespaced
  PriorityClass scheduling.k8s.io/v1 priorityclasses Cluster
  StorageClass storage.k8s.io/v1 storageclasses Cluster
  CertificateSigningRequest certificates.k8s.io/v1 certificatesigningrequests Cluster
  MutatingWebhookConfiguration admissionregistration.k8s.io/v1 mutatingwebhookconfigurations Cluster
  ValidatingWebhookConfiguration admissionregistration.k8s.io/v1 validatingwebhookconfigurations Cluster
  CustomResourceDefinition apiextensions.k8s.io/v1 customresourcedefinitions Cluster`

it("the kinds of release 0.1.0 keep their values", () => {
  for (const line of RELEASED.trim().split("\n")) {
    const [kind, apiVersion, plural, scope] = line.trim().split(" ")
    const [version, group = ""] = apiVersion.split("/").reverse()
    expect(Kinds[kind]).toStrictEqual(Resource.make({ group, version, kind, plural, scope }))
  }
})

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

it("from the main entry point, Bun keeps only the kinds in use, and the others cost esbuild under 1.5 KB", async () => {
  const whole = await bundleOf('import { Kinds } from "effect-kube"; console.log(Kinds.Pod)')
  expect(kindsIn(await execute([bun[0], "build"], [entry, "--minify"]))).toEqual(["Pod"])

  // esbuild keeps every member of a namespace that another module re-exports.
  const least = await bundleOf('import { Pod } from "effect-kube/kinds"; console.log(Pod)')
  expect(gzipSync(whole).length - gzipSync(least).length).toBeLessThan(1500)
})
