import type { Id } from "../../model/Resource.js"

/** What discovery says of a resource, besides where it lives. */
export interface Description {
  readonly singular: string
  readonly shortNames: ReadonlyArray<string>
  readonly categories: ReadonlyArray<string>
  readonly verbs: ReadonlyArray<string>
}

export const words = (text: string): ReadonlyArray<string> => text.split(/\s+/)

export const ALL_VERBS = words("create delete deletecollection get list patch update watch")

const SHORT_NAMES: Readonly<Record<string, string>> = {
  CertificateSigningRequest: "csr",
  ComponentStatus: "cs",
  ConfigMap: "cm",
  CronJob: "cj",
  CustomResourceDefinition: "crd crds",
  DaemonSet: "ds",
  Deployment: "deploy",
  Endpoints: "ep",
  Event: "ev",
  HorizontalPodAutoscaler: "hpa",
  IPAddress: "ip",
  Ingress: "ing",
  LimitRange: "limits",
  Namespace: "ns",
  NetworkPolicy: "netpol",
  Node: "no",
  PersistentVolume: "pv",
  PersistentVolumeClaim: "pvc",
  Pod: "po",
  PodDisruptionBudget: "pdb",
  PriorityClass: "pc",
  ReplicaSet: "rs",
  ReplicationController: "rc",
  ResourceQuota: "quota",
  Service: "svc",
  ServiceAccount: "sa",
  StatefulSet: "sts",
  StorageClass: "sc",
  VolumeAttributesClass: "vac",
}

const IN_ALL = words(`Pod ReplicationController Service DaemonSet Deployment ReplicaSet StatefulSet
  HorizontalPodAutoscaler CronJob Job`)

const verbsOf = (kind: string): ReadonlyArray<string> => {
  if (kind === "Binding" || kind.endsWith("Review")) return ["create"]
  if (kind === "ComponentStatus") return ["get", "list"]
  return kind === "Namespace" ? ALL_VERBS.filter((verb) => verb !== "deletecollection") : ALL_VERBS
}

export const describeBuiltIn = ({ group, kind }: Id): Description => ({
  singular: kind.toLowerCase(),
  shortNames: SHORT_NAMES[kind]?.split(" ") ?? [],
  categories: IN_ALL.includes(kind)
    ? ["all"]
    : /^(admissionregistration|apiextensions|apiregistration)\./.test(group)
      ? ["api-extensions"]
      : [],
  verbs: verbsOf(kind),
})
