import { at, stringAt } from "../../internal/json.js"
import * as Kinds from "../../kinds/Kinds.js"
import { type Id, make } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import { builtInShape } from "./builtIn/shape.js"
import type { Converters } from "./conversion.js"
import { type Document, listOf } from "./document.js"
import { ALL_VERBS, type Description, describeBuiltIn, words } from "./names.js"
import { customShape, SCHEMALESS, type Shape } from "./shapes.js"

/** Where an object keeps what its scale subresource shows. */
export interface ScalePaths {
  readonly spec: ReadonlyArray<string>
  readonly status: ReadonlyArray<string>
  readonly selector: ReadonlyArray<string> | undefined
}

/** One version of a resource, and the ways in which it differs from others. */
export interface Served extends Id, Description {
  /** Such as `deployments.apps`. All versions of a resource share it, and their objects. */
  readonly name: string
  readonly custom: boolean
  readonly hasStatus: boolean
  /** Present if it has the scale subresource. */
  readonly scale?: ScalePaths | undefined
  readonly hasGeneration: boolean
  /** Whether an update must carry a version. */
  readonly needsVersion: boolean
  /** Whether an update of a missing object creates it. */
  readonly createsOnUpdate: boolean
  /** What a field selector may name, besides the name and namespace. */
  readonly selectable: ReadonlyArray<string> | "any"
  readonly shape: Shape
  readonly schema?: unknown
  /** The schema of the version in which objects are stored. */
  readonly storedSchema?: unknown
  /** Without them, all versions share the same fields. */
  readonly converters?: Converters | undefined
  /** With `converters`, the `apiVersion` in which objects are stored. */
  readonly storedAs?: string | undefined
}

const WORKLOADS = "Pod DaemonSet Deployment ReplicaSet StatefulSet CronJob Job"
const WEBHOOKS = "MutatingWebhookConfiguration ValidatingWebhookConfiguration"
const WITH_STATUS = words(`${WORKLOADS} Namespace Node PersistentVolume PersistentVolumeClaim ResourceQuota Service
  HorizontalPodAutoscaler Ingress PodDisruptionBudget CertificateSigningRequest CustomResourceDefinition APIService
  FlowSchema PriorityLevelConfiguration ReplicationController ResourceClaim ServiceCIDR ValidatingAdmissionPolicy
  VolumeAttachment`)
const WITH_GENERATION = words(`${WORKLOADS} ${WEBHOOKS} EndpointSlice Ingress IngressClass NetworkPolicy
  PodDisruptionBudget PriorityClass CustomResourceDefinition ReplicationController`)
const NEED_VERSION = words(`${WEBHOOKS} Lease PodDisruptionBudget CustomResourceDefinition`)
const CREATE_ON_UPDATE = words(`Endpoints Event Lease LimitRange Service Role RoleBinding ClusterRole
  ClusterRoleBinding`)
const WITH_SCALE = words("Deployment ReplicaSet StatefulSet ReplicationController")
const WORKLOAD_SCALE: ScalePaths = {
  spec: ["spec", "replicas"],
  status: ["status", "replicas"],
  selector: ["spec", "selector"],
}
const SELECTABLE: Readonly<Record<string, string>> = {
  Pod: `spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName spec.hostNetwork status.phase
    status.podIP status.nominatedNodeName`,
  Event: `reason type reportingController regarding.kind regarding.namespace regarding.name regarding.uid
    regarding.apiVersion regarding.resourceVersion regarding.fieldPath`,
  Secret: "type",
  Service: "spec.clusterIP spec.type",
  Namespace: "status.phase",
  Node: "spec.unschedulable",
  CertificateSigningRequest: "spec.signerName",
}

const builtIn = (id: Id): Served => ({
  ...id,
  ...describeBuiltIn(id),
  name: resourceName(id),
  custom: false,
  scale: WITH_SCALE.includes(id.kind) ? WORKLOAD_SCALE : undefined,
  hasStatus: WITH_STATUS.includes(id.kind),
  hasGeneration: WITH_GENERATION.includes(id.kind),
  needsVersion: NEED_VERSION.includes(id.kind),
  createsOnUpdate: CREATE_ON_UPDATE.includes(id.kind),
  selectable: words(SELECTABLE[id.kind] ?? "metadata.name"),
  shape: builtInShape(id),
})

const declared = (id: Id): Served => ({
  ...id,
  name: resourceName(id),
  singular: id.kind.toLowerCase(),
  shortNames: [],
  categories: [],
  verbs: ALL_VERBS,
  custom: true,
  hasStatus: true,
  hasGeneration: true,
  needsVersion: true,
  createsOnUpdate: false,
  selectable: "any",
  shape: SCHEMALESS,
})

const hasSpokes = (resource: Id): resource is Converters => "spokes" in resource && Array.isArray(resource.spokes)

const declaredVersions = (resource: Id): ReadonlyArray<Served> => {
  if (!hasSpokes(resource)) return [declared(resource)]
  const spokes = resource.spokes.filter(({ served }) => served !== false).map((spoke) => spoke.resource)
  return [resource, ...spokes].map((id) => ({ ...declared(id), converters: resource, storedAs: resource.apiVersion }))
}

/** The schema of one of a definition's versions. */
export const schemaOf = (version: unknown): unknown => at(version, "schema", "openAPIV3Schema")

const scaleOf = (version: unknown): ScalePaths | undefined => {
  const path = (field: string) => stringAt(version, "subresources", "scale", field)?.split(".").slice(1)
  const [spec, status] = [path("specReplicasPath"), path("statusReplicasPath")]
  return spec && status && { spec, status, selector: path("labelSelectorPath") }
}

const defined = ({ spec }: Document, converters: ReadonlyMap<string, Converters>): ReadonlyArray<Served> =>
  listOf(at(spec, "versions"))
    .filter((version) => at(version, "served") === true)
    .map((version) => {
      const schema = schemaOf(version)
      const id = make({
        group: stringAt(spec, "group") ?? "",
        version: stringAt(version, "name") ?? "",
        kind: stringAt(spec, "names", "kind") ?? "",
        plural: stringAt(spec, "names", "plural") ?? "",
        scope: at(spec, "scope") === "Cluster" ? "Cluster" : "Namespaced",
      })
      const stored = listOf(at(spec, "versions")).find((other) => at(other, "storage"))
      return {
        ...declared(id),
        singular: stringAt(spec, "names", "singular") ?? id.kind.toLowerCase(),
        shortNames: listOf(at(spec, "names", "shortNames")).map(String),
        categories: listOf(at(spec, "names", "categories")).map(String),
        scale: scaleOf(version),
        hasStatus: at(version, "subresources", "status") !== undefined,
        selectable: listOf(at(version, "selectableFields")).map((field) => String(at(field, "jsonPath")).slice(1)),
        shape: customShape(schema),
        schema,
        storedSchema: schemaOf(stored),
        converters: converters.get(resourceName(id)),
        storedAs: `${id.group}/${stringAt(stored, "name")}`,
      }
    })

const index = (all: ReadonlyArray<Served>): ReadonlyMap<string, Served> =>
  new Map(all.map((served) => [`${served.apiVersion}/${served.plural}`, served]))

let builtInIndex: ReadonlyMap<string, Served> | undefined

const builtIns = (): ReadonlyMap<string, Served> => {
  builtInIndex ??= index(Object.values(Kinds).map(builtIn))
  return builtInIndex
}

/** Which resources exist: built-in kinds first, then those of definitions, then those that were only declared. */
export class Catalog {
  private readonly declared: ReadonlyMap<string, Served>
  private definitions: ReadonlyArray<Document> = []
  /** Built when it is asked for, so that a run of writes to definitions does not read all of them each time. */
  private definedIndex: ReadonlyMap<string, Served> | undefined
  /** Rises with each `define`. */
  generation = 0
  /** By the name of their resource. They take effect at the next `define`. */
  readonly converters = new Map<string, Converters>()

  constructor(resources: ReadonlyArray<Id>) {
    this.declared = index(resources.flatMap(declaredVersions))
    for (const resource of resources.filter(hasSpokes)) this.converters.set(resourceName(resource), resource)
  }

  define(definitions: ReadonlyArray<Document>): void {
    this.definitions = definitions
    this.definedIndex = undefined
    this.generation++
  }

  private get defined(): ReadonlyMap<string, Served> {
    this.definedIndex ??= index(this.definitions.flatMap((definition) => defined(definition, this.converters)))
    return this.definedIndex
  }

  find(apiVersion: string, plural: string): Served | undefined {
    const path = `${apiVersion}/${plural}`
    return builtIns().get(path) ?? this.defined.get(path) ?? this.declared.get(path)
  }

  all(): ReadonlyArray<Served> {
    return [...builtIns().values(), ...this.defined.values(), ...this.declared.values()].filter(
      (served) => this.find(served.apiVersion, served.plural) === served,
    )
  }
}

export const DEFINITIONS = "customresourcedefinitions.apiextensions.k8s.io"
