// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as AppsV1 from "../kinds/types/AppsV1.js"
import type * as BatchV1 from "../kinds/types/BatchV1.js"
import type * as CoreV1 from "../kinds/types/CoreV1.js"
import type * as NetworkingV1 from "../kinds/types/NetworkingV1.js"
import type * as PolicyV1 from "../kinds/types/PolicyV1.js"
import type * as MetaV1 from "../model/MetaV1.js"
import { type Codec, quantity, struct } from "./edition/effect3/builtIn.js"
import { IntOrString } from "./edition/effect3/resource.js"

export { Condition, Conditions, IntOrString } from "./edition/effect3/resource.js"

/** An amount such as `500m` or `1Gi`. It decodes to text, also from a whole number. */
export const Quantity: Codec<string, number | string> = /* @__PURE__ */ quantity()

/** `io.k8s.api.apps.v1.RollingUpdateDeployment` */
export const RollingUpdateDeployment: Codec<AppsV1.RollingUpdateDeployment, AppsV1.RollingUpdateDeployment> =
  /* @__PURE__ */ struct({
    fields: { maxSurge: { schema: IntOrString }, maxUnavailable: { schema: IntOrString } },
  })

/** `io.k8s.api.apps.v1.DeploymentStrategy` */
export const DeploymentStrategy: Codec<AppsV1.DeploymentStrategy, AppsV1.DeploymentStrategy> = /* @__PURE__ */ struct({
  fields: { rollingUpdate: { schema: RollingUpdateDeployment }, type: "string" },
})

/** `io.k8s.api.apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy` */
export const StatefulSetPersistentVolumeClaimRetentionPolicy: Codec<
  AppsV1.StatefulSetPersistentVolumeClaimRetentionPolicy,
  AppsV1.StatefulSetPersistentVolumeClaimRetentionPolicy
> = /* @__PURE__ */ struct({
  fields: { whenDeleted: "string", whenScaled: "string" },
})

/** `io.k8s.api.apps.v1.RollingUpdateStatefulSetStrategy` */
export const RollingUpdateStatefulSetStrategy: Codec<
  AppsV1.RollingUpdateStatefulSetStrategy,
  AppsV1.RollingUpdateStatefulSetStrategy
> = /* @__PURE__ */ struct({
  fields: { maxUnavailable: { schema: IntOrString }, partition: "int32" },
})

/** `io.k8s.api.apps.v1.StatefulSetUpdateStrategy` */
export const StatefulSetUpdateStrategy: Codec<AppsV1.StatefulSetUpdateStrategy, AppsV1.StatefulSetUpdateStrategy> =
  /* @__PURE__ */ struct({
    fields: { rollingUpdate: { schema: RollingUpdateStatefulSetStrategy }, type: "string" },
  })

/** `io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta` */
export const ObjectMeta: Codec<MetaV1.ObjectMeta, MetaV1.ObjectMeta> = /* @__PURE__ */ struct({
  fields: {
    annotations: { record: "string" },
    finalizers: { list: "string", listType: "set" },
    labels: { record: "string" },
    name: "string",
    namespace: "string",
  },
})

/** `io.k8s.api.batch.v1.PodFailurePolicyOnExitCodesRequirement` */
export const PodFailurePolicyOnExitCodesRequirement: Codec<
  BatchV1.PodFailurePolicyOnExitCodesRequirement,
  BatchV1.PodFailurePolicyOnExitCodesRequirement
> = /* @__PURE__ */ struct({
  fields: { containerName: { nullOr: "string" }, operator: "string", values: { list: "int32", listType: "set" } },
  required: ["operator", "values"],
})

/** `io.k8s.api.batch.v1.PodFailurePolicyOnPodConditionsPattern` */
export const PodFailurePolicyOnPodConditionsPattern: Codec<
  BatchV1.PodFailurePolicyOnPodConditionsPattern,
  BatchV1.PodFailurePolicyOnPodConditionsPattern
> = /* @__PURE__ */ struct({
  fields: { status: "string", type: "string" },
  required: ["type", "status"],
})

/** `io.k8s.api.batch.v1.PodFailurePolicyRule` */
export const PodFailurePolicyRule: Codec<BatchV1.PodFailurePolicyRule, BatchV1.PodFailurePolicyRule> =
  /* @__PURE__ */ struct({
    fields: {
      action: "string",
      onExitCodes: { nullOr: { schema: PodFailurePolicyOnExitCodesRequirement } },
      onPodConditions: { nullOr: { list: { schema: PodFailurePolicyOnPodConditionsPattern }, listType: "atomic" } },
    },
    required: ["action"],
  })

/** `io.k8s.api.batch.v1.PodFailurePolicy` */
export const PodFailurePolicy: Codec<BatchV1.PodFailurePolicy, BatchV1.PodFailurePolicy> = /* @__PURE__ */ struct({
  fields: { rules: { nullOr: { list: { schema: PodFailurePolicyRule }, listType: "atomic" } } },
  required: ["rules"],
})

/** `io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelectorRequirement` */
export const LabelSelectorRequirement: Codec<MetaV1.LabelSelectorRequirement, MetaV1.LabelSelectorRequirement> =
  /* @__PURE__ */ struct({
    fields: { key: "string", operator: "string", values: { list: "string", listType: "atomic" } },
    required: ["key", "operator"],
  })

/** `io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelector` */
export const LabelSelector: Codec<MetaV1.LabelSelector, MetaV1.LabelSelector> = /* @__PURE__ */ struct({
  fields: {
    matchExpressions: { list: { schema: LabelSelectorRequirement }, listType: "atomic" },
    matchLabels: { record: "string" },
  },
  mapType: "atomic",
})

/** `io.k8s.api.batch.v1.SuccessPolicyRule` */
export const SuccessPolicyRule: Codec<BatchV1.SuccessPolicyRule, BatchV1.SuccessPolicyRule> = /* @__PURE__ */ struct({
  fields: { succeededCount: "int32", succeededIndexes: "string" },
})

/** `io.k8s.api.batch.v1.SuccessPolicy` */
export const SuccessPolicy: Codec<BatchV1.SuccessPolicy, BatchV1.SuccessPolicy> = /* @__PURE__ */ struct({
  fields: { rules: { list: { schema: SuccessPolicyRule }, listType: "atomic" } },
  required: ["rules"],
})

/** `io.k8s.api.core.v1.NodeSelectorRequirement` */
export const NodeSelectorRequirement: Codec<CoreV1.NodeSelectorRequirement, CoreV1.NodeSelectorRequirement> =
  /* @__PURE__ */ struct({
    fields: { key: "string", operator: "string", values: { list: "string", listType: "atomic" } },
    required: ["key", "operator"],
  })

/** `io.k8s.api.core.v1.NodeSelectorTerm` */
export const NodeSelectorTerm: Codec<CoreV1.NodeSelectorTerm, CoreV1.NodeSelectorTerm> = /* @__PURE__ */ struct({
  fields: {
    matchExpressions: { list: { schema: NodeSelectorRequirement }, listType: "atomic" },
    matchFields: { list: { schema: NodeSelectorRequirement }, listType: "atomic" },
  },
  mapType: "atomic",
})

/** `io.k8s.api.core.v1.PreferredSchedulingTerm` */
export const PreferredSchedulingTerm: Codec<CoreV1.PreferredSchedulingTerm, CoreV1.PreferredSchedulingTerm> =
  /* @__PURE__ */ struct({
    fields: { preference: { schema: NodeSelectorTerm }, weight: "int32" },
    required: ["weight", "preference"],
  })

/** `io.k8s.api.core.v1.NodeSelector` */
export const NodeSelector: Codec<CoreV1.NodeSelector, CoreV1.NodeSelector> = /* @__PURE__ */ struct({
  fields: { nodeSelectorTerms: { list: { schema: NodeSelectorTerm }, listType: "atomic" } },
  required: ["nodeSelectorTerms"],
  mapType: "atomic",
})

/** `io.k8s.api.core.v1.NodeAffinity` */
export const NodeAffinity: Codec<CoreV1.NodeAffinity, CoreV1.NodeAffinity> = /* @__PURE__ */ struct({
  fields: {
    preferredDuringSchedulingIgnoredDuringExecution: { list: { schema: PreferredSchedulingTerm }, listType: "atomic" },
    requiredDuringSchedulingIgnoredDuringExecution: { schema: NodeSelector },
  },
})

/** `io.k8s.api.core.v1.PodAffinityTerm` */
export const PodAffinityTerm: Codec<CoreV1.PodAffinityTerm, CoreV1.PodAffinityTerm> = /* @__PURE__ */ struct({
  fields: {
    labelSelector: { schema: LabelSelector },
    matchLabelKeys: { list: "string", listType: "atomic" },
    mismatchLabelKeys: { list: "string", listType: "atomic" },
    namespaceSelector: { schema: LabelSelector },
    namespaces: { list: "string", listType: "atomic" },
    topologyKey: "string",
  },
  required: ["topologyKey"],
})

/** `io.k8s.api.core.v1.WeightedPodAffinityTerm` */
export const WeightedPodAffinityTerm: Codec<CoreV1.WeightedPodAffinityTerm, CoreV1.WeightedPodAffinityTerm> =
  /* @__PURE__ */ struct({
    fields: { podAffinityTerm: { schema: PodAffinityTerm }, weight: "int32" },
    required: ["weight", "podAffinityTerm"],
  })

/** `io.k8s.api.core.v1.PodAffinity` */
export const PodAffinity: Codec<CoreV1.PodAffinity, CoreV1.PodAffinity> = /* @__PURE__ */ struct({
  fields: {
    preferredDuringSchedulingIgnoredDuringExecution: { list: { schema: WeightedPodAffinityTerm }, listType: "atomic" },
    requiredDuringSchedulingIgnoredDuringExecution: { list: { schema: PodAffinityTerm }, listType: "atomic" },
  },
})

/** `io.k8s.api.core.v1.PodAntiAffinity` */
export const PodAntiAffinity: Codec<CoreV1.PodAntiAffinity, CoreV1.PodAntiAffinity> = /* @__PURE__ */ struct({
  fields: {
    preferredDuringSchedulingIgnoredDuringExecution: { list: { schema: WeightedPodAffinityTerm }, listType: "atomic" },
    requiredDuringSchedulingIgnoredDuringExecution: { list: { schema: PodAffinityTerm }, listType: "atomic" },
  },
})

/** `io.k8s.api.core.v1.Affinity` */
export const Affinity: Codec<CoreV1.Affinity, CoreV1.Affinity> = /* @__PURE__ */ struct({
  fields: {
    nodeAffinity: { schema: NodeAffinity },
    podAffinity: { schema: PodAffinity },
    podAntiAffinity: { schema: PodAntiAffinity },
  },
})

/** `io.k8s.api.core.v1.ConfigMapKeySelector` */
export const ConfigMapKeySelector: Codec<CoreV1.ConfigMapKeySelector, CoreV1.ConfigMapKeySelector> =
  /* @__PURE__ */ struct({
    fields: { key: "string", name: "string", optional: "boolean" },
    required: ["key"],
    mapType: "atomic",
  })

/** `io.k8s.api.core.v1.ObjectFieldSelector` */
export const ObjectFieldSelector: Codec<CoreV1.ObjectFieldSelector, CoreV1.ObjectFieldSelector> =
  /* @__PURE__ */ struct({
    fields: { apiVersion: "string", fieldPath: "string" },
    required: ["fieldPath"],
    mapType: "atomic",
  })

/** `io.k8s.api.core.v1.FileKeySelector` */
export const FileKeySelector: Codec<CoreV1.FileKeySelector, CoreV1.FileKeySelector> = /* @__PURE__ */ struct({
  fields: { key: "string", optional: "boolean", path: "string", volumeName: "string" },
  required: ["volumeName", "path", "key"],
  mapType: "atomic",
})

/** A ResourceFieldSelector as a custom resource stores it, in which a quantity may be a number. */
export interface ResourceFieldSelectorJson extends Omit<CoreV1.ResourceFieldSelector, "divisor"> {
  divisor?: (number | string) | undefined
}

/** `io.k8s.api.core.v1.ResourceFieldSelector` */
export const ResourceFieldSelector: Codec<CoreV1.ResourceFieldSelector, ResourceFieldSelectorJson> =
  /* @__PURE__ */ struct({
    fields: { containerName: "string", divisor: { schema: Quantity }, resource: "string" },
    required: ["resource"],
    mapType: "atomic",
  })

/** `io.k8s.api.core.v1.SecretKeySelector` */
export const SecretKeySelector: Codec<CoreV1.SecretKeySelector, CoreV1.SecretKeySelector> = /* @__PURE__ */ struct({
  fields: { key: "string", name: "string", optional: "boolean" },
  required: ["key"],
  mapType: "atomic",
})

/** A EnvVarSource as a custom resource stores it, in which a quantity may be a number. */
export interface EnvVarSourceJson extends Omit<CoreV1.EnvVarSource, "resourceFieldRef"> {
  resourceFieldRef?: ResourceFieldSelectorJson | undefined
}

/** `io.k8s.api.core.v1.EnvVarSource` */
export const EnvVarSource: Codec<CoreV1.EnvVarSource, EnvVarSourceJson> = /* @__PURE__ */ struct({
  fields: {
    configMapKeyRef: { schema: ConfigMapKeySelector },
    fieldRef: { schema: ObjectFieldSelector },
    fileKeyRef: { schema: FileKeySelector },
    resourceFieldRef: { schema: ResourceFieldSelector },
    secretKeyRef: { schema: SecretKeySelector },
  },
})

/** A EnvVar as a custom resource stores it, in which a quantity may be a number. */
export interface EnvVarJson extends Omit<CoreV1.EnvVar, "valueFrom"> {
  valueFrom?: EnvVarSourceJson | undefined
}

/** `io.k8s.api.core.v1.EnvVar` */
export const EnvVar: Codec<CoreV1.EnvVar, EnvVarJson> = /* @__PURE__ */ struct({
  fields: { name: "string", value: "string", valueFrom: { schema: EnvVarSource } },
  required: ["name"],
})

/** `io.k8s.api.core.v1.ConfigMapEnvSource` */
export const ConfigMapEnvSource: Codec<CoreV1.ConfigMapEnvSource, CoreV1.ConfigMapEnvSource> = /* @__PURE__ */ struct({
  fields: { name: "string", optional: "boolean" },
})

/** `io.k8s.api.core.v1.SecretEnvSource` */
export const SecretEnvSource: Codec<CoreV1.SecretEnvSource, CoreV1.SecretEnvSource> = /* @__PURE__ */ struct({
  fields: { name: "string", optional: "boolean" },
})

/** `io.k8s.api.core.v1.EnvFromSource` */
export const EnvFromSource: Codec<CoreV1.EnvFromSource, CoreV1.EnvFromSource> = /* @__PURE__ */ struct({
  fields: { configMapRef: { schema: ConfigMapEnvSource }, prefix: "string", secretRef: { schema: SecretEnvSource } },
})

/** `io.k8s.api.core.v1.ExecAction` */
export const ExecAction: Codec<CoreV1.ExecAction, CoreV1.ExecAction> = /* @__PURE__ */ struct({
  fields: { command: { list: "string", listType: "atomic" } },
})

/** `io.k8s.api.core.v1.HTTPHeader` */
export const HTTPHeader: Codec<CoreV1.HTTPHeader, CoreV1.HTTPHeader> = /* @__PURE__ */ struct({
  fields: { name: "string", value: "string" },
  required: ["name", "value"],
})

/** `io.k8s.api.core.v1.HTTPGetAction` */
export const HTTPGetAction: Codec<CoreV1.HTTPGetAction, CoreV1.HTTPGetAction> = /* @__PURE__ */ struct({
  fields: {
    host: "string",
    httpHeaders: { list: { schema: HTTPHeader }, listType: "atomic" },
    path: "string",
    port: { schema: IntOrString },
    scheme: "string",
  },
  required: ["port"],
})

/** `io.k8s.api.core.v1.SleepAction` */
export const SleepAction: Codec<CoreV1.SleepAction, CoreV1.SleepAction> = /* @__PURE__ */ struct({
  fields: { seconds: "int64" },
  required: ["seconds"],
})

/** `io.k8s.api.core.v1.TCPSocketAction` */
export const TCPSocketAction: Codec<CoreV1.TCPSocketAction, CoreV1.TCPSocketAction> = /* @__PURE__ */ struct({
  fields: { host: "string", port: { schema: IntOrString } },
  required: ["port"],
})

/** `io.k8s.api.core.v1.LifecycleHandler` */
export const LifecycleHandler: Codec<CoreV1.LifecycleHandler, CoreV1.LifecycleHandler> = /* @__PURE__ */ struct({
  fields: {
    exec: { schema: ExecAction },
    httpGet: { schema: HTTPGetAction },
    sleep: { schema: SleepAction },
    tcpSocket: { schema: TCPSocketAction },
  },
})

/** `io.k8s.api.core.v1.Lifecycle` */
export const Lifecycle: Codec<CoreV1.Lifecycle, CoreV1.Lifecycle> = /* @__PURE__ */ struct({
  fields: { postStart: { schema: LifecycleHandler }, preStop: { schema: LifecycleHandler }, stopSignal: "string" },
})

/** `io.k8s.api.core.v1.GRPCAction` */
export const GRPCAction: Codec<CoreV1.GRPCAction, CoreV1.GRPCAction> = /* @__PURE__ */ struct({
  fields: { port: "int32", service: { nullOr: "string" } },
  required: ["port"],
})

/** `io.k8s.api.core.v1.Probe` */
export const Probe: Codec<CoreV1.Probe, CoreV1.Probe> = /* @__PURE__ */ struct({
  fields: {
    exec: { schema: ExecAction },
    failureThreshold: "int32",
    grpc: { schema: GRPCAction },
    httpGet: { schema: HTTPGetAction },
    initialDelaySeconds: "int32",
    periodSeconds: "int32",
    successThreshold: "int32",
    tcpSocket: { schema: TCPSocketAction },
    terminationGracePeriodSeconds: "int64",
    timeoutSeconds: "int32",
  },
})

/** `io.k8s.api.core.v1.ContainerPort` */
export const ContainerPort: Codec<CoreV1.ContainerPort, CoreV1.ContainerPort> = /* @__PURE__ */ struct({
  fields: { containerPort: "int32", hostIP: "string", hostPort: "int32", name: "string", protocol: "string" },
  required: ["containerPort"],
  defaults: { protocol: "TCP" },
})

/** `io.k8s.api.core.v1.ContainerResizePolicy` */
export const ContainerResizePolicy: Codec<CoreV1.ContainerResizePolicy, CoreV1.ContainerResizePolicy> =
  /* @__PURE__ */ struct({
    fields: { resourceName: "string", restartPolicy: "string" },
    required: ["resourceName", "restartPolicy"],
  })

/** `io.k8s.api.core.v1.ResourceClaim` */
export const ResourceClaim: Codec<CoreV1.ResourceClaim, CoreV1.ResourceClaim> = /* @__PURE__ */ struct({
  fields: { name: "string", request: "string" },
  required: ["name"],
})

/** A ResourceRequirements as a custom resource stores it, in which a quantity may be a number. */
export interface ResourceRequirementsJson extends Omit<CoreV1.ResourceRequirements, "limits" | "requests"> {
  limits?: { [k: string]: number | string } | undefined
  requests?: { [k: string]: number | string } | undefined
}

/** `io.k8s.api.core.v1.ResourceRequirements` */
export const ResourceRequirements: Codec<CoreV1.ResourceRequirements, ResourceRequirementsJson> =
  /* @__PURE__ */ struct({
    fields: {
      claims: { list: { schema: ResourceClaim }, listType: "map", listMapKeys: ["name"] },
      limits: { record: { schema: Quantity } },
      requests: { record: { schema: Quantity } },
    },
  })

/** `io.k8s.api.core.v1.ContainerRestartRuleOnExitCodes` */
export const ContainerRestartRuleOnExitCodes: Codec<
  CoreV1.ContainerRestartRuleOnExitCodes,
  CoreV1.ContainerRestartRuleOnExitCodes
> = /* @__PURE__ */ struct({
  fields: { operator: "string", values: { list: "int32", listType: "set" } },
  required: ["operator"],
})

/** `io.k8s.api.core.v1.ContainerRestartRule` */
export const ContainerRestartRule: Codec<CoreV1.ContainerRestartRule, CoreV1.ContainerRestartRule> =
  /* @__PURE__ */ struct({
    fields: { action: "string", exitCodes: { schema: ContainerRestartRuleOnExitCodes } },
    required: ["action"],
  })

/** `io.k8s.api.core.v1.AppArmorProfile` */
export const AppArmorProfile: Codec<CoreV1.AppArmorProfile, CoreV1.AppArmorProfile> = /* @__PURE__ */ struct({
  fields: { localhostProfile: "string", type: "string" },
  required: ["type"],
})

/** `io.k8s.api.core.v1.Capabilities` */
export const Capabilities: Codec<CoreV1.Capabilities, CoreV1.Capabilities> = /* @__PURE__ */ struct({
  fields: { add: { list: "string", listType: "atomic" }, drop: { list: "string", listType: "atomic" } },
})

/** `io.k8s.api.core.v1.SELinuxOptions` */
export const SELinuxOptions: Codec<CoreV1.SELinuxOptions, CoreV1.SELinuxOptions> = /* @__PURE__ */ struct({
  fields: { level: "string", role: "string", type: "string", user: "string" },
})

/** `io.k8s.api.core.v1.SeccompProfile` */
export const SeccompProfile: Codec<CoreV1.SeccompProfile, CoreV1.SeccompProfile> = /* @__PURE__ */ struct({
  fields: { localhostProfile: "string", type: "string" },
  required: ["type"],
})

/** `io.k8s.api.core.v1.WindowsSecurityContextOptions` */
export const WindowsSecurityContextOptions: Codec<
  CoreV1.WindowsSecurityContextOptions,
  CoreV1.WindowsSecurityContextOptions
> = /* @__PURE__ */ struct({
  fields: {
    gmsaCredentialSpec: "string",
    gmsaCredentialSpecName: "string",
    hostProcess: "boolean",
    runAsUserName: "string",
  },
})

/** `io.k8s.api.core.v1.SecurityContext` */
export const SecurityContext: Codec<CoreV1.SecurityContext, CoreV1.SecurityContext> = /* @__PURE__ */ struct({
  fields: {
    allowPrivilegeEscalation: "boolean",
    appArmorProfile: { schema: AppArmorProfile },
    capabilities: { schema: Capabilities },
    privileged: "boolean",
    procMount: "string",
    readOnlyRootFilesystem: "boolean",
    runAsGroup: "int64",
    runAsNonRoot: "boolean",
    runAsUser: "int64",
    seLinuxOptions: { schema: SELinuxOptions },
    seccompProfile: { schema: SeccompProfile },
    windowsOptions: { schema: WindowsSecurityContextOptions },
  },
})

/** `io.k8s.api.core.v1.VolumeDevice` */
export const VolumeDevice: Codec<CoreV1.VolumeDevice, CoreV1.VolumeDevice> = /* @__PURE__ */ struct({
  fields: { devicePath: "string", name: "string" },
  required: ["name", "devicePath"],
})

/** `io.k8s.api.core.v1.VolumeMount` */
export const VolumeMount: Codec<CoreV1.VolumeMount, CoreV1.VolumeMount> = /* @__PURE__ */ struct({
  fields: {
    mountPath: "string",
    mountPropagation: "string",
    name: "string",
    readOnly: "boolean",
    recursiveReadOnly: "string",
    subPath: "string",
    subPathExpr: "string",
  },
  required: ["name", "mountPath"],
})

/** A Container as a custom resource stores it, in which a quantity may be a number. */
export interface ContainerJson extends Omit<CoreV1.Container, "env" | "resources"> {
  env?: ReadonlyArray<EnvVarJson> | undefined
  resources?: ResourceRequirementsJson | undefined
}

/** `io.k8s.api.core.v1.Container` */
export const Container: Codec<CoreV1.Container, ContainerJson> = /* @__PURE__ */ struct({
  fields: {
    args: { list: "string", listType: "atomic" },
    command: { list: "string", listType: "atomic" },
    env: { list: { schema: EnvVar }, listType: "map", listMapKeys: ["name"] },
    envFrom: { list: { schema: EnvFromSource }, listType: "atomic" },
    image: "string",
    imagePullPolicy: "string",
    lifecycle: { schema: Lifecycle },
    livenessProbe: { schema: Probe },
    name: "string",
    ports: { list: { schema: ContainerPort }, listType: "map", listMapKeys: ["containerPort", "protocol"] },
    readinessProbe: { schema: Probe },
    resizePolicy: { list: { schema: ContainerResizePolicy }, listType: "atomic" },
    resources: { schema: ResourceRequirements },
    restartPolicy: "string",
    restartPolicyRules: { list: { schema: ContainerRestartRule }, listType: "atomic" },
    securityContext: { schema: SecurityContext },
    startupProbe: { schema: Probe },
    stdin: "boolean",
    stdinOnce: "boolean",
    terminationMessagePath: "string",
    terminationMessagePolicy: "string",
    tty: "boolean",
    volumeDevices: { list: { schema: VolumeDevice }, listType: "map", listMapKeys: ["devicePath"] },
    volumeMounts: { list: { schema: VolumeMount }, listType: "map", listMapKeys: ["mountPath"] },
    workingDir: "string",
  },
  required: ["name"],
})

/** `io.k8s.api.core.v1.PodDNSConfigOption` */
export const PodDNSConfigOption: Codec<CoreV1.PodDNSConfigOption, CoreV1.PodDNSConfigOption> = /* @__PURE__ */ struct({
  fields: { name: "string", value: "string" },
})

/** `io.k8s.api.core.v1.PodDNSConfig` */
export const PodDNSConfig: Codec<CoreV1.PodDNSConfig, CoreV1.PodDNSConfig> = /* @__PURE__ */ struct({
  fields: {
    nameservers: { list: "string", listType: "atomic" },
    options: { list: { schema: PodDNSConfigOption }, listType: "atomic" },
    searches: { list: "string", listType: "atomic" },
  },
})

/** A EphemeralContainer as a custom resource stores it, in which a quantity may be a number. */
export interface EphemeralContainerJson extends Omit<CoreV1.EphemeralContainer, "env" | "resources"> {
  env?: ReadonlyArray<EnvVarJson> | undefined
  resources?: ResourceRequirementsJson | undefined
}

/** `io.k8s.api.core.v1.EphemeralContainer` */
export const EphemeralContainer: Codec<CoreV1.EphemeralContainer, EphemeralContainerJson> = /* @__PURE__ */ struct({
  fields: {
    args: { list: "string", listType: "atomic" },
    command: { list: "string", listType: "atomic" },
    env: { list: { schema: EnvVar }, listType: "map", listMapKeys: ["name"] },
    envFrom: { list: { schema: EnvFromSource }, listType: "atomic" },
    image: "string",
    imagePullPolicy: "string",
    lifecycle: { schema: Lifecycle },
    livenessProbe: { schema: Probe },
    name: "string",
    ports: { list: { schema: ContainerPort }, listType: "map", listMapKeys: ["containerPort", "protocol"] },
    readinessProbe: { schema: Probe },
    resizePolicy: { list: { schema: ContainerResizePolicy }, listType: "atomic" },
    resources: { schema: ResourceRequirements },
    restartPolicy: "string",
    restartPolicyRules: { list: { schema: ContainerRestartRule }, listType: "atomic" },
    securityContext: { schema: SecurityContext },
    startupProbe: { schema: Probe },
    stdin: "boolean",
    stdinOnce: "boolean",
    targetContainerName: "string",
    terminationMessagePath: "string",
    terminationMessagePolicy: "string",
    tty: "boolean",
    volumeDevices: { list: { schema: VolumeDevice }, listType: "map", listMapKeys: ["devicePath"] },
    volumeMounts: { list: { schema: VolumeMount }, listType: "map", listMapKeys: ["mountPath"] },
    workingDir: "string",
  },
  required: ["name"],
})

/** `io.k8s.api.core.v1.HostAlias` */
export const HostAlias: Codec<CoreV1.HostAlias, CoreV1.HostAlias> = /* @__PURE__ */ struct({
  fields: { hostnames: { list: "string", listType: "atomic" }, ip: "string" },
  required: ["ip"],
})

/** `io.k8s.api.core.v1.LocalObjectReference` */
export const LocalObjectReference: Codec<CoreV1.LocalObjectReference, CoreV1.LocalObjectReference> =
  /* @__PURE__ */ struct({
    fields: { name: "string" },
    defaults: { name: "" },
    mapType: "atomic",
  })

/** `io.k8s.api.core.v1.PodOS` */
export const PodOS: Codec<CoreV1.PodOS, CoreV1.PodOS> = /* @__PURE__ */ struct({
  fields: { name: "string" },
  required: ["name"],
})

/** `io.k8s.api.core.v1.PodReadinessGate` */
export const PodReadinessGate: Codec<CoreV1.PodReadinessGate, CoreV1.PodReadinessGate> = /* @__PURE__ */ struct({
  fields: { conditionType: "string" },
  required: ["conditionType"],
})

/** `io.k8s.api.core.v1.PodResourceClaim` */
export const PodResourceClaim: Codec<CoreV1.PodResourceClaim, CoreV1.PodResourceClaim> = /* @__PURE__ */ struct({
  fields: { name: "string", resourceClaimName: "string", resourceClaimTemplateName: "string" },
  required: ["name"],
})

/** `io.k8s.api.core.v1.PodSchedulingGate` */
export const PodSchedulingGate: Codec<CoreV1.PodSchedulingGate, CoreV1.PodSchedulingGate> = /* @__PURE__ */ struct({
  fields: { name: "string" },
  required: ["name"],
})

/** `io.k8s.api.core.v1.Sysctl` */
export const Sysctl: Codec<CoreV1.Sysctl, CoreV1.Sysctl> = /* @__PURE__ */ struct({
  fields: { name: "string", value: "string" },
  required: ["name", "value"],
})

/** `io.k8s.api.core.v1.PodSecurityContext` */
export const PodSecurityContext: Codec<CoreV1.PodSecurityContext, CoreV1.PodSecurityContext> = /* @__PURE__ */ struct({
  fields: {
    appArmorProfile: { schema: AppArmorProfile },
    fsGroup: "int64",
    fsGroupChangePolicy: "string",
    runAsGroup: "int64",
    runAsNonRoot: "boolean",
    runAsUser: "int64",
    seLinuxChangePolicy: "string",
    seLinuxOptions: { schema: SELinuxOptions },
    seccompProfile: { schema: SeccompProfile },
    supplementalGroups: { list: "int64", listType: "atomic" },
    supplementalGroupsPolicy: "string",
    sysctls: { list: { schema: Sysctl }, listType: "atomic" },
    windowsOptions: { schema: WindowsSecurityContextOptions },
  },
})

/** `io.k8s.api.core.v1.Toleration` */
export const Toleration: Codec<CoreV1.Toleration, CoreV1.Toleration> = /* @__PURE__ */ struct({
  fields: { effect: "string", key: "string", operator: "string", tolerationSeconds: "int64", value: "string" },
})

/** `io.k8s.api.core.v1.TopologySpreadConstraint` */
export const TopologySpreadConstraint: Codec<CoreV1.TopologySpreadConstraint, CoreV1.TopologySpreadConstraint> =
  /* @__PURE__ */ struct({
    fields: {
      labelSelector: { schema: LabelSelector },
      matchLabelKeys: { list: "string", listType: "atomic" },
      maxSkew: "int32",
      minDomains: "int32",
      nodeAffinityPolicy: "string",
      nodeTaintsPolicy: "string",
      topologyKey: "string",
      whenUnsatisfiable: "string",
    },
    required: ["maxSkew", "topologyKey", "whenUnsatisfiable"],
  })

/** `io.k8s.api.core.v1.AWSElasticBlockStoreVolumeSource` */
export const AWSElasticBlockStoreVolumeSource: Codec<
  CoreV1.AWSElasticBlockStoreVolumeSource,
  CoreV1.AWSElasticBlockStoreVolumeSource
> = /* @__PURE__ */ struct({
  fields: { fsType: "string", partition: "int32", readOnly: "boolean", volumeID: "string" },
  required: ["volumeID"],
})

/** `io.k8s.api.core.v1.AzureDiskVolumeSource` */
export const AzureDiskVolumeSource: Codec<CoreV1.AzureDiskVolumeSource, CoreV1.AzureDiskVolumeSource> =
  /* @__PURE__ */ struct({
    fields: {
      cachingMode: "string",
      diskName: "string",
      diskURI: "string",
      fsType: "string",
      kind: "string",
      readOnly: "boolean",
    },
    required: ["diskName", "diskURI"],
  })

/** `io.k8s.api.core.v1.AzureFileVolumeSource` */
export const AzureFileVolumeSource: Codec<CoreV1.AzureFileVolumeSource, CoreV1.AzureFileVolumeSource> =
  /* @__PURE__ */ struct({
    fields: { readOnly: "boolean", secretName: "string", shareName: "string" },
    required: ["secretName", "shareName"],
  })

/** `io.k8s.api.core.v1.CephFSVolumeSource` */
export const CephFSVolumeSource: Codec<CoreV1.CephFSVolumeSource, CoreV1.CephFSVolumeSource> = /* @__PURE__ */ struct({
  fields: {
    monitors: { list: "string", listType: "atomic" },
    path: "string",
    readOnly: "boolean",
    secretFile: "string",
    secretRef: { schema: LocalObjectReference },
    user: "string",
  },
  required: ["monitors"],
})

/** `io.k8s.api.core.v1.CinderVolumeSource` */
export const CinderVolumeSource: Codec<CoreV1.CinderVolumeSource, CoreV1.CinderVolumeSource> = /* @__PURE__ */ struct({
  fields: { fsType: "string", readOnly: "boolean", secretRef: { schema: LocalObjectReference }, volumeID: "string" },
  required: ["volumeID"],
})

/** `io.k8s.api.core.v1.KeyToPath` */
export const KeyToPath: Codec<CoreV1.KeyToPath, CoreV1.KeyToPath> = /* @__PURE__ */ struct({
  fields: { key: "string", mode: "int32", path: "string" },
  required: ["key", "path"],
})

/** `io.k8s.api.core.v1.ConfigMapVolumeSource` */
export const ConfigMapVolumeSource: Codec<CoreV1.ConfigMapVolumeSource, CoreV1.ConfigMapVolumeSource> =
  /* @__PURE__ */ struct({
    fields: {
      defaultMode: "int32",
      items: { list: { schema: KeyToPath }, listType: "atomic" },
      name: "string",
      optional: "boolean",
    },
  })

/** `io.k8s.api.core.v1.CSIVolumeSource` */
export const CSIVolumeSource: Codec<CoreV1.CSIVolumeSource, CoreV1.CSIVolumeSource> = /* @__PURE__ */ struct({
  fields: {
    driver: "string",
    fsType: "string",
    nodePublishSecretRef: { schema: LocalObjectReference },
    readOnly: "boolean",
    volumeAttributes: { record: "string" },
  },
  required: ["driver"],
})

/** A DownwardAPIVolumeFile as a custom resource stores it, in which a quantity may be a number. */
export interface DownwardAPIVolumeFileJson extends Omit<CoreV1.DownwardAPIVolumeFile, "resourceFieldRef"> {
  resourceFieldRef?: ResourceFieldSelectorJson | undefined
}

/** `io.k8s.api.core.v1.DownwardAPIVolumeFile` */
export const DownwardAPIVolumeFile: Codec<CoreV1.DownwardAPIVolumeFile, DownwardAPIVolumeFileJson> =
  /* @__PURE__ */ struct({
    fields: {
      fieldRef: { schema: ObjectFieldSelector },
      mode: "int32",
      path: "string",
      resourceFieldRef: { schema: ResourceFieldSelector },
    },
    required: ["path"],
  })

/** A DownwardAPIVolumeSource as a custom resource stores it, in which a quantity may be a number. */
export interface DownwardAPIVolumeSourceJson extends Omit<CoreV1.DownwardAPIVolumeSource, "items"> {
  items?: ReadonlyArray<DownwardAPIVolumeFileJson> | undefined
}

/** `io.k8s.api.core.v1.DownwardAPIVolumeSource` */
export const DownwardAPIVolumeSource: Codec<CoreV1.DownwardAPIVolumeSource, DownwardAPIVolumeSourceJson> =
  /* @__PURE__ */ struct({
    fields: { defaultMode: "int32", items: { list: { schema: DownwardAPIVolumeFile }, listType: "atomic" } },
  })

/** A EmptyDirVolumeSource as a custom resource stores it, in which a quantity may be a number. */
export interface EmptyDirVolumeSourceJson extends Omit<CoreV1.EmptyDirVolumeSource, "sizeLimit"> {
  sizeLimit?: (number | string) | undefined
}

/** `io.k8s.api.core.v1.EmptyDirVolumeSource` */
export const EmptyDirVolumeSource: Codec<CoreV1.EmptyDirVolumeSource, EmptyDirVolumeSourceJson> =
  /* @__PURE__ */ struct({
    fields: { medium: "string", sizeLimit: { schema: Quantity } },
  })

/** `io.k8s.api.core.v1.TypedLocalObjectReference` */
export const TypedLocalObjectReference: Codec<CoreV1.TypedLocalObjectReference, CoreV1.TypedLocalObjectReference> =
  /* @__PURE__ */ struct({
    fields: { apiGroup: { nullOr: "string" }, kind: "string", name: "string" },
    required: ["kind", "name"],
    mapType: "atomic",
  })

/** `io.k8s.api.core.v1.TypedObjectReference` */
export const TypedObjectReference: Codec<CoreV1.TypedObjectReference, CoreV1.TypedObjectReference> =
  /* @__PURE__ */ struct({
    fields: { apiGroup: { nullOr: "string" }, kind: "string", name: "string", namespace: "string" },
    required: ["kind", "name"],
  })

/** A VolumeResourceRequirements as a custom resource stores it, in which a quantity may be a number. */
export interface VolumeResourceRequirementsJson extends Omit<CoreV1.VolumeResourceRequirements, "limits" | "requests"> {
  limits?: { [k: string]: number | string } | undefined
  requests?: { [k: string]: number | string } | undefined
}

/** `io.k8s.api.core.v1.VolumeResourceRequirements` */
export const VolumeResourceRequirements: Codec<CoreV1.VolumeResourceRequirements, VolumeResourceRequirementsJson> =
  /* @__PURE__ */ struct({
    fields: { limits: { record: { schema: Quantity } }, requests: { record: { schema: Quantity } } },
  })

/** A PersistentVolumeClaimSpec as a custom resource stores it, in which a quantity may be a number. */
export interface PersistentVolumeClaimSpecJson extends Omit<CoreV1.PersistentVolumeClaimSpec, "resources"> {
  resources?: VolumeResourceRequirementsJson | undefined
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimSpec` */
export const PersistentVolumeClaimSpec: Codec<CoreV1.PersistentVolumeClaimSpec, PersistentVolumeClaimSpecJson> =
  /* @__PURE__ */ struct({
    fields: {
      accessModes: { list: "string", listType: "atomic" },
      dataSource: { schema: TypedLocalObjectReference },
      dataSourceRef: { schema: TypedObjectReference },
      resources: { schema: VolumeResourceRequirements },
      selector: { schema: LabelSelector },
      storageClassName: "string",
      volumeAttributesClassName: "string",
      volumeMode: "string",
      volumeName: "string",
    },
  })

/** A PersistentVolumeClaimTemplate as a custom resource stores it, in which a quantity may be a number. */
export interface PersistentVolumeClaimTemplateJson extends Omit<CoreV1.PersistentVolumeClaimTemplate, "spec"> {
  spec: PersistentVolumeClaimSpecJson
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimTemplate` */
export const PersistentVolumeClaimTemplate: Codec<
  CoreV1.PersistentVolumeClaimTemplate,
  PersistentVolumeClaimTemplateJson
> = /* @__PURE__ */ struct({
  fields: { metadata: { schema: ObjectMeta }, spec: { schema: PersistentVolumeClaimSpec } },
  required: ["spec"],
})

/** A EphemeralVolumeSource as a custom resource stores it, in which a quantity may be a number. */
export interface EphemeralVolumeSourceJson extends Omit<CoreV1.EphemeralVolumeSource, "volumeClaimTemplate"> {
  volumeClaimTemplate?: PersistentVolumeClaimTemplateJson | undefined
}

/** `io.k8s.api.core.v1.EphemeralVolumeSource` */
export const EphemeralVolumeSource: Codec<CoreV1.EphemeralVolumeSource, EphemeralVolumeSourceJson> =
  /* @__PURE__ */ struct({
    fields: { volumeClaimTemplate: { schema: PersistentVolumeClaimTemplate } },
  })

/** `io.k8s.api.core.v1.FCVolumeSource` */
export const FCVolumeSource: Codec<CoreV1.FCVolumeSource, CoreV1.FCVolumeSource> = /* @__PURE__ */ struct({
  fields: {
    fsType: "string",
    lun: "int32",
    readOnly: "boolean",
    targetWWNs: { list: "string", listType: "atomic" },
    wwids: { list: "string", listType: "atomic" },
  },
})

/** `io.k8s.api.core.v1.FlexVolumeSource` */
export const FlexVolumeSource: Codec<CoreV1.FlexVolumeSource, CoreV1.FlexVolumeSource> = /* @__PURE__ */ struct({
  fields: {
    driver: "string",
    fsType: "string",
    options: { record: "string" },
    readOnly: "boolean",
    secretRef: { schema: LocalObjectReference },
  },
  required: ["driver"],
})

/** `io.k8s.api.core.v1.FlockerVolumeSource` */
export const FlockerVolumeSource: Codec<CoreV1.FlockerVolumeSource, CoreV1.FlockerVolumeSource> =
  /* @__PURE__ */ struct({
    fields: { datasetName: "string", datasetUUID: "string" },
  })

/** `io.k8s.api.core.v1.GCEPersistentDiskVolumeSource` */
export const GCEPersistentDiskVolumeSource: Codec<
  CoreV1.GCEPersistentDiskVolumeSource,
  CoreV1.GCEPersistentDiskVolumeSource
> = /* @__PURE__ */ struct({
  fields: { fsType: "string", partition: "int32", pdName: "string", readOnly: "boolean" },
  required: ["pdName"],
})

/** `io.k8s.api.core.v1.GitRepoVolumeSource` */
export const GitRepoVolumeSource: Codec<CoreV1.GitRepoVolumeSource, CoreV1.GitRepoVolumeSource> =
  /* @__PURE__ */ struct({
    fields: { directory: "string", repository: "string", revision: "string" },
    required: ["repository"],
  })

/** `io.k8s.api.core.v1.GlusterfsVolumeSource` */
export const GlusterfsVolumeSource: Codec<CoreV1.GlusterfsVolumeSource, CoreV1.GlusterfsVolumeSource> =
  /* @__PURE__ */ struct({
    fields: { endpoints: "string", path: "string", readOnly: "boolean" },
    required: ["endpoints", "path"],
  })

/** `io.k8s.api.core.v1.HostPathVolumeSource` */
export const HostPathVolumeSource: Codec<CoreV1.HostPathVolumeSource, CoreV1.HostPathVolumeSource> =
  /* @__PURE__ */ struct({
    fields: { path: "string", type: "string" },
    required: ["path"],
  })

/** `io.k8s.api.core.v1.ImageVolumeSource` */
export const ImageVolumeSource: Codec<CoreV1.ImageVolumeSource, CoreV1.ImageVolumeSource> = /* @__PURE__ */ struct({
  fields: { pullPolicy: "string", reference: "string" },
})

/** `io.k8s.api.core.v1.ISCSIVolumeSource` */
export const ISCSIVolumeSource: Codec<CoreV1.ISCSIVolumeSource, CoreV1.ISCSIVolumeSource> = /* @__PURE__ */ struct({
  fields: {
    chapAuthDiscovery: "boolean",
    chapAuthSession: "boolean",
    fsType: "string",
    initiatorName: "string",
    iqn: "string",
    iscsiInterface: "string",
    lun: "int32",
    portals: { list: "string", listType: "atomic" },
    readOnly: "boolean",
    secretRef: { schema: LocalObjectReference },
    targetPortal: "string",
  },
  required: ["targetPortal", "iqn", "lun"],
})

/** `io.k8s.api.core.v1.NFSVolumeSource` */
export const NFSVolumeSource: Codec<CoreV1.NFSVolumeSource, CoreV1.NFSVolumeSource> = /* @__PURE__ */ struct({
  fields: { path: "string", readOnly: "boolean", server: "string" },
  required: ["server", "path"],
})

/** `io.k8s.api.core.v1.PersistentVolumeClaimVolumeSource` */
export const PersistentVolumeClaimVolumeSource: Codec<
  CoreV1.PersistentVolumeClaimVolumeSource,
  CoreV1.PersistentVolumeClaimVolumeSource
> = /* @__PURE__ */ struct({
  fields: { claimName: "string", readOnly: "boolean" },
  required: ["claimName"],
})

/** `io.k8s.api.core.v1.PhotonPersistentDiskVolumeSource` */
export const PhotonPersistentDiskVolumeSource: Codec<
  CoreV1.PhotonPersistentDiskVolumeSource,
  CoreV1.PhotonPersistentDiskVolumeSource
> = /* @__PURE__ */ struct({
  fields: { fsType: "string", pdID: "string" },
  required: ["pdID"],
})

/** `io.k8s.api.core.v1.PortworxVolumeSource` */
export const PortworxVolumeSource: Codec<CoreV1.PortworxVolumeSource, CoreV1.PortworxVolumeSource> =
  /* @__PURE__ */ struct({
    fields: { fsType: "string", readOnly: "boolean", volumeID: "string" },
    required: ["volumeID"],
  })

/** `io.k8s.api.core.v1.ClusterTrustBundleProjection` */
export const ClusterTrustBundleProjection: Codec<
  CoreV1.ClusterTrustBundleProjection,
  CoreV1.ClusterTrustBundleProjection
> = /* @__PURE__ */ struct({
  fields: {
    labelSelector: { schema: LabelSelector },
    name: "string",
    optional: "boolean",
    path: "string",
    signerName: "string",
  },
  required: ["path"],
})

/** `io.k8s.api.core.v1.ConfigMapProjection` */
export const ConfigMapProjection: Codec<CoreV1.ConfigMapProjection, CoreV1.ConfigMapProjection> =
  /* @__PURE__ */ struct({
    fields: { items: { list: { schema: KeyToPath }, listType: "atomic" }, name: "string", optional: "boolean" },
  })

/** A DownwardAPIProjection as a custom resource stores it, in which a quantity may be a number. */
export interface DownwardAPIProjectionJson extends Omit<CoreV1.DownwardAPIProjection, "items"> {
  items?: ReadonlyArray<DownwardAPIVolumeFileJson> | undefined
}

/** `io.k8s.api.core.v1.DownwardAPIProjection` */
export const DownwardAPIProjection: Codec<CoreV1.DownwardAPIProjection, DownwardAPIProjectionJson> =
  /* @__PURE__ */ struct({
    fields: { items: { list: { schema: DownwardAPIVolumeFile }, listType: "atomic" } },
  })

/** `io.k8s.api.core.v1.PodCertificateProjection` */
export const PodCertificateProjection: Codec<CoreV1.PodCertificateProjection, CoreV1.PodCertificateProjection> =
  /* @__PURE__ */ struct({
    fields: {
      certificateChainPath: "string",
      credentialBundlePath: "string",
      keyPath: "string",
      keyType: "string",
      maxExpirationSeconds: "int32",
      signerName: "string",
    },
    required: ["signerName", "keyType"],
  })

/** `io.k8s.api.core.v1.SecretProjection` */
export const SecretProjection: Codec<CoreV1.SecretProjection, CoreV1.SecretProjection> = /* @__PURE__ */ struct({
  fields: { items: { list: { schema: KeyToPath }, listType: "atomic" }, name: "string", optional: "boolean" },
})

/** `io.k8s.api.core.v1.ServiceAccountTokenProjection` */
export const ServiceAccountTokenProjection: Codec<
  CoreV1.ServiceAccountTokenProjection,
  CoreV1.ServiceAccountTokenProjection
> = /* @__PURE__ */ struct({
  fields: { audience: "string", expirationSeconds: "int64", path: "string" },
  required: ["path"],
})

/** A VolumeProjection as a custom resource stores it, in which a quantity may be a number. */
export interface VolumeProjectionJson extends Omit<CoreV1.VolumeProjection, "downwardAPI"> {
  downwardAPI?: DownwardAPIProjectionJson | undefined
}

/** `io.k8s.api.core.v1.VolumeProjection` */
export const VolumeProjection: Codec<CoreV1.VolumeProjection, VolumeProjectionJson> = /* @__PURE__ */ struct({
  fields: {
    clusterTrustBundle: { schema: ClusterTrustBundleProjection },
    configMap: { schema: ConfigMapProjection },
    downwardAPI: { schema: DownwardAPIProjection },
    podCertificate: { schema: PodCertificateProjection },
    secret: { schema: SecretProjection },
    serviceAccountToken: { schema: ServiceAccountTokenProjection },
  },
})

/** A ProjectedVolumeSource as a custom resource stores it, in which a quantity may be a number. */
export interface ProjectedVolumeSourceJson extends Omit<CoreV1.ProjectedVolumeSource, "sources"> {
  sources?: ReadonlyArray<VolumeProjectionJson> | null | undefined
}

/** `io.k8s.api.core.v1.ProjectedVolumeSource` */
export const ProjectedVolumeSource: Codec<CoreV1.ProjectedVolumeSource, ProjectedVolumeSourceJson> =
  /* @__PURE__ */ struct({
    fields: { defaultMode: "int32", sources: { nullOr: { list: { schema: VolumeProjection }, listType: "atomic" } } },
  })

/** `io.k8s.api.core.v1.QuobyteVolumeSource` */
export const QuobyteVolumeSource: Codec<CoreV1.QuobyteVolumeSource, CoreV1.QuobyteVolumeSource> =
  /* @__PURE__ */ struct({
    fields: {
      group: "string",
      readOnly: "boolean",
      registry: "string",
      tenant: "string",
      user: "string",
      volume: "string",
    },
    required: ["registry", "volume"],
  })

/** `io.k8s.api.core.v1.RBDVolumeSource` */
export const RBDVolumeSource: Codec<CoreV1.RBDVolumeSource, CoreV1.RBDVolumeSource> = /* @__PURE__ */ struct({
  fields: {
    fsType: "string",
    image: "string",
    keyring: "string",
    monitors: { list: "string", listType: "atomic" },
    pool: "string",
    readOnly: "boolean",
    secretRef: { schema: LocalObjectReference },
    user: "string",
  },
  required: ["monitors", "image"],
})

/** `io.k8s.api.core.v1.ScaleIOVolumeSource` */
export const ScaleIOVolumeSource: Codec<CoreV1.ScaleIOVolumeSource, CoreV1.ScaleIOVolumeSource> =
  /* @__PURE__ */ struct({
    fields: {
      fsType: "string",
      gateway: "string",
      protectionDomain: "string",
      readOnly: "boolean",
      secretRef: { nullOr: { schema: LocalObjectReference } },
      sslEnabled: "boolean",
      storageMode: "string",
      storagePool: "string",
      system: "string",
      volumeName: "string",
    },
    required: ["gateway", "system", "secretRef"],
  })

/** `io.k8s.api.core.v1.SecretVolumeSource` */
export const SecretVolumeSource: Codec<CoreV1.SecretVolumeSource, CoreV1.SecretVolumeSource> = /* @__PURE__ */ struct({
  fields: {
    defaultMode: "int32",
    items: { list: { schema: KeyToPath }, listType: "atomic" },
    optional: "boolean",
    secretName: "string",
  },
})

/** `io.k8s.api.core.v1.StorageOSVolumeSource` */
export const StorageOSVolumeSource: Codec<CoreV1.StorageOSVolumeSource, CoreV1.StorageOSVolumeSource> =
  /* @__PURE__ */ struct({
    fields: {
      fsType: "string",
      readOnly: "boolean",
      secretRef: { schema: LocalObjectReference },
      volumeName: "string",
      volumeNamespace: "string",
    },
  })

/** `io.k8s.api.core.v1.VsphereVirtualDiskVolumeSource` */
export const VsphereVirtualDiskVolumeSource: Codec<
  CoreV1.VsphereVirtualDiskVolumeSource,
  CoreV1.VsphereVirtualDiskVolumeSource
> = /* @__PURE__ */ struct({
  fields: { fsType: "string", storagePolicyID: "string", storagePolicyName: "string", volumePath: "string" },
  required: ["volumePath"],
})

/** A Volume as a custom resource stores it, in which a quantity may be a number. */
export interface VolumeJson extends Omit<CoreV1.Volume, "downwardAPI" | "emptyDir" | "ephemeral" | "projected"> {
  downwardAPI?: DownwardAPIVolumeSourceJson | undefined
  emptyDir?: EmptyDirVolumeSourceJson | undefined
  ephemeral?: EphemeralVolumeSourceJson | undefined
  projected?: ProjectedVolumeSourceJson | undefined
}

/** `io.k8s.api.core.v1.Volume` */
export const Volume: Codec<CoreV1.Volume, VolumeJson> = /* @__PURE__ */ struct({
  fields: {
    awsElasticBlockStore: { schema: AWSElasticBlockStoreVolumeSource },
    azureDisk: { schema: AzureDiskVolumeSource },
    azureFile: { schema: AzureFileVolumeSource },
    cephfs: { schema: CephFSVolumeSource },
    cinder: { schema: CinderVolumeSource },
    configMap: { schema: ConfigMapVolumeSource },
    csi: { schema: CSIVolumeSource },
    downwardAPI: { schema: DownwardAPIVolumeSource },
    emptyDir: { schema: EmptyDirVolumeSource },
    ephemeral: { schema: EphemeralVolumeSource },
    fc: { schema: FCVolumeSource },
    flexVolume: { schema: FlexVolumeSource },
    flocker: { schema: FlockerVolumeSource },
    gcePersistentDisk: { schema: GCEPersistentDiskVolumeSource },
    gitRepo: { schema: GitRepoVolumeSource },
    glusterfs: { schema: GlusterfsVolumeSource },
    hostPath: { schema: HostPathVolumeSource },
    image: { schema: ImageVolumeSource },
    iscsi: { schema: ISCSIVolumeSource },
    name: "string",
    nfs: { schema: NFSVolumeSource },
    persistentVolumeClaim: { schema: PersistentVolumeClaimVolumeSource },
    photonPersistentDisk: { schema: PhotonPersistentDiskVolumeSource },
    portworxVolume: { schema: PortworxVolumeSource },
    projected: { schema: ProjectedVolumeSource },
    quobyte: { schema: QuobyteVolumeSource },
    rbd: { schema: RBDVolumeSource },
    scaleIO: { schema: ScaleIOVolumeSource },
    secret: { schema: SecretVolumeSource },
    storageos: { schema: StorageOSVolumeSource },
    vsphereVolume: { schema: VsphereVirtualDiskVolumeSource },
  },
  required: ["name"],
})

/** A PodSpec as a custom resource stores it, in which a quantity may be a number. */
export interface PodSpecJson
  extends Omit<
    CoreV1.PodSpec,
    "containers" | "ephemeralContainers" | "initContainers" | "overhead" | "resources" | "volumes"
  > {
  containers: ReadonlyArray<ContainerJson>
  ephemeralContainers?: ReadonlyArray<EphemeralContainerJson> | undefined
  initContainers?: ReadonlyArray<ContainerJson> | undefined
  overhead?: { [k: string]: number | string } | undefined
  resources?: ResourceRequirementsJson | undefined
  volumes?: ReadonlyArray<VolumeJson> | undefined
}

/** `io.k8s.api.core.v1.PodSpec` */
export const PodSpec: Codec<CoreV1.PodSpec, PodSpecJson> = /* @__PURE__ */ struct({
  fields: {
    activeDeadlineSeconds: "int64",
    affinity: { schema: Affinity },
    automountServiceAccountToken: "boolean",
    containers: { list: { schema: Container }, listType: "map", listMapKeys: ["name"] },
    dnsConfig: { schema: PodDNSConfig },
    dnsPolicy: "string",
    enableServiceLinks: "boolean",
    ephemeralContainers: { list: { schema: EphemeralContainer }, listType: "map", listMapKeys: ["name"] },
    hostAliases: { list: { schema: HostAlias }, listType: "map", listMapKeys: ["ip"] },
    hostIPC: "boolean",
    hostNetwork: "boolean",
    hostPID: "boolean",
    hostUsers: "boolean",
    hostname: "string",
    hostnameOverride: "string",
    imagePullSecrets: { list: { schema: LocalObjectReference }, listType: "map", listMapKeys: ["name"] },
    initContainers: { list: { schema: Container }, listType: "map", listMapKeys: ["name"] },
    nodeName: "string",
    nodeSelector: { record: "string", mapType: "atomic" },
    os: { schema: PodOS },
    overhead: { record: { schema: Quantity } },
    preemptionPolicy: "string",
    priority: "int32",
    priorityClassName: "string",
    readinessGates: { list: { schema: PodReadinessGate }, listType: "atomic" },
    resourceClaims: { list: { schema: PodResourceClaim }, listType: "map", listMapKeys: ["name"] },
    resources: { schema: ResourceRequirements },
    restartPolicy: "string",
    runtimeClassName: "string",
    schedulerName: "string",
    schedulingGates: { list: { schema: PodSchedulingGate }, listType: "map", listMapKeys: ["name"] },
    securityContext: { schema: PodSecurityContext },
    serviceAccount: "string",
    serviceAccountName: "string",
    setHostnameAsFQDN: "boolean",
    shareProcessNamespace: "boolean",
    subdomain: "string",
    terminationGracePeriodSeconds: "int64",
    tolerations: { list: { schema: Toleration }, listType: "atomic" },
    topologySpreadConstraints: {
      list: { schema: TopologySpreadConstraint },
      listType: "map",
      listMapKeys: ["topologyKey", "whenUnsatisfiable"],
    },
    volumes: { list: { schema: Volume }, listType: "map", listMapKeys: ["name"] },
  },
  required: ["containers"],
})

/** A PodTemplateSpec as a custom resource stores it, in which a quantity may be a number. */
export interface PodTemplateSpecJson extends Omit<CoreV1.PodTemplateSpec, "spec"> {
  spec?: PodSpecJson | undefined
}

/** `io.k8s.api.core.v1.PodTemplateSpec` */
export const PodTemplateSpec: Codec<CoreV1.PodTemplateSpec, PodTemplateSpecJson> = /* @__PURE__ */ struct({
  fields: { metadata: { schema: ObjectMeta }, spec: { schema: PodSpec } },
})

/** A JobSpec as a custom resource stores it, in which a quantity may be a number. */
export interface JobSpecJson extends Omit<BatchV1.JobSpec, "template"> {
  template: PodTemplateSpecJson
}

/** `io.k8s.api.batch.v1.JobSpec` */
export const JobSpec: Codec<BatchV1.JobSpec, JobSpecJson> = /* @__PURE__ */ struct({
  fields: {
    activeDeadlineSeconds: "int64",
    backoffLimit: "int32",
    backoffLimitPerIndex: "int32",
    completionMode: "string",
    completions: "int32",
    managedBy: "string",
    manualSelector: "boolean",
    maxFailedIndexes: "int32",
    parallelism: "int32",
    podFailurePolicy: { schema: PodFailurePolicy },
    podReplacementPolicy: "string",
    selector: { schema: LabelSelector },
    successPolicy: { schema: SuccessPolicy },
    suspend: "boolean",
    template: { schema: PodTemplateSpec },
    ttlSecondsAfterFinished: "int32",
  },
  required: ["template"],
})

/** A JobTemplateSpec as a custom resource stores it, in which a quantity may be a number. */
export interface JobTemplateSpecJson extends Omit<BatchV1.JobTemplateSpec, "spec"> {
  spec?: JobSpecJson | undefined
}

/** `io.k8s.api.batch.v1.JobTemplateSpec` */
export const JobTemplateSpec: Codec<BatchV1.JobTemplateSpec, JobTemplateSpecJson> = /* @__PURE__ */ struct({
  fields: { metadata: { schema: ObjectMeta }, spec: { schema: JobSpec } },
})

/** `io.k8s.api.core.v1.ObjectReference` */
export const ObjectReference: Codec<CoreV1.ObjectReference, CoreV1.ObjectReference> = /* @__PURE__ */ struct({
  fields: {
    apiVersion: "string",
    fieldPath: "string",
    kind: "string",
    name: "string",
    namespace: "string",
    resourceVersion: "string",
    uid: "string",
  },
  mapType: "atomic",
})

/** `io.k8s.api.core.v1.SecretReference` */
export const SecretReference: Codec<CoreV1.SecretReference, CoreV1.SecretReference> = /* @__PURE__ */ struct({
  fields: { name: "string", namespace: "string" },
  mapType: "atomic",
})

/** `io.k8s.api.core.v1.ServicePort` */
export const ServicePort: Codec<CoreV1.ServicePort, CoreV1.ServicePort> = /* @__PURE__ */ struct({
  fields: {
    appProtocol: "string",
    name: "string",
    nodePort: "int32",
    port: "int32",
    protocol: "string",
    targetPort: { schema: IntOrString },
  },
  required: ["port"],
  defaults: { protocol: "TCP" },
})

/** `io.k8s.api.core.v1.ClientIPConfig` */
export const ClientIPConfig: Codec<CoreV1.ClientIPConfig, CoreV1.ClientIPConfig> = /* @__PURE__ */ struct({
  fields: { timeoutSeconds: "int32" },
})

/** `io.k8s.api.core.v1.SessionAffinityConfig` */
export const SessionAffinityConfig: Codec<CoreV1.SessionAffinityConfig, CoreV1.SessionAffinityConfig> =
  /* @__PURE__ */ struct({
    fields: { clientIP: { schema: ClientIPConfig } },
  })

/** `io.k8s.api.core.v1.ServiceSpec` */
export const ServiceSpec: Codec<CoreV1.ServiceSpec, CoreV1.ServiceSpec> = /* @__PURE__ */ struct({
  fields: {
    allocateLoadBalancerNodePorts: "boolean",
    clusterIP: "string",
    clusterIPs: { list: "string", listType: "atomic" },
    externalIPs: { list: "string", listType: "atomic" },
    externalName: "string",
    externalTrafficPolicy: "string",
    healthCheckNodePort: "int32",
    internalTrafficPolicy: "string",
    ipFamilies: { list: "string", listType: "atomic" },
    ipFamilyPolicy: "string",
    loadBalancerClass: "string",
    loadBalancerIP: "string",
    loadBalancerSourceRanges: { list: "string", listType: "atomic" },
    ports: { list: { schema: ServicePort }, listType: "map", listMapKeys: ["port", "protocol"] },
    publishNotReadyAddresses: "boolean",
    selector: { record: "string", mapType: "atomic" },
    sessionAffinity: "string",
    sessionAffinityConfig: { schema: SessionAffinityConfig },
    trafficDistribution: "string",
    type: "string",
  },
})

/** `io.k8s.api.networking.v1.ServiceBackendPort` */
export const ServiceBackendPort: Codec<NetworkingV1.ServiceBackendPort, NetworkingV1.ServiceBackendPort> =
  /* @__PURE__ */ struct({
    fields: { name: "string", number: "int32" },
    mapType: "atomic",
  })

/** `io.k8s.api.networking.v1.IngressServiceBackend` */
export const IngressServiceBackend: Codec<NetworkingV1.IngressServiceBackend, NetworkingV1.IngressServiceBackend> =
  /* @__PURE__ */ struct({
    fields: { name: "string", port: { schema: ServiceBackendPort } },
    required: ["name"],
  })

/** `io.k8s.api.networking.v1.IngressBackend` */
export const IngressBackend: Codec<NetworkingV1.IngressBackend, NetworkingV1.IngressBackend> = /* @__PURE__ */ struct({
  fields: { resource: { schema: TypedLocalObjectReference }, service: { schema: IngressServiceBackend } },
})

/** `io.k8s.api.networking.v1.HTTPIngressPath` */
export const HTTPIngressPath: Codec<NetworkingV1.HTTPIngressPath, NetworkingV1.HTTPIngressPath> =
  /* @__PURE__ */ struct({
    fields: { backend: { schema: IngressBackend }, path: "string", pathType: "string" },
    required: ["pathType", "backend"],
  })

/** `io.k8s.api.networking.v1.HTTPIngressRuleValue` */
export const HTTPIngressRuleValue: Codec<NetworkingV1.HTTPIngressRuleValue, NetworkingV1.HTTPIngressRuleValue> =
  /* @__PURE__ */ struct({
    fields: { paths: { list: { schema: HTTPIngressPath }, listType: "atomic" } },
    required: ["paths"],
  })

/** `io.k8s.api.networking.v1.IngressRule` */
export const IngressRule: Codec<NetworkingV1.IngressRule, NetworkingV1.IngressRule> = /* @__PURE__ */ struct({
  fields: { host: "string", http: { schema: HTTPIngressRuleValue } },
})

/** `io.k8s.api.networking.v1.IngressTLS` */
export const IngressTLS: Codec<NetworkingV1.IngressTLS, NetworkingV1.IngressTLS> = /* @__PURE__ */ struct({
  fields: { hosts: { list: "string", listType: "atomic" }, secretName: "string" },
})

/** `io.k8s.api.networking.v1.IngressSpec` */
export const IngressSpec: Codec<NetworkingV1.IngressSpec, NetworkingV1.IngressSpec> = /* @__PURE__ */ struct({
  fields: {
    defaultBackend: { schema: IngressBackend },
    ingressClassName: "string",
    rules: { list: { schema: IngressRule }, listType: "atomic" },
    tls: { list: { schema: IngressTLS }, listType: "atomic" },
  },
})

/** `io.k8s.api.networking.v1.IPBlock` */
export const IPBlock: Codec<NetworkingV1.IPBlock, NetworkingV1.IPBlock> = /* @__PURE__ */ struct({
  fields: { cidr: "string", except: { list: "string", listType: "atomic" } },
  required: ["cidr"],
})

/** `io.k8s.api.networking.v1.NetworkPolicyPeer` */
export const NetworkPolicyPeer: Codec<NetworkingV1.NetworkPolicyPeer, NetworkingV1.NetworkPolicyPeer> =
  /* @__PURE__ */ struct({
    fields: {
      ipBlock: { schema: IPBlock },
      namespaceSelector: { schema: LabelSelector },
      podSelector: { schema: LabelSelector },
    },
  })

/** `io.k8s.api.policy.v1.PodDisruptionBudgetSpec` */
export const PodDisruptionBudgetSpec: Codec<PolicyV1.PodDisruptionBudgetSpec, PolicyV1.PodDisruptionBudgetSpec> =
  /* @__PURE__ */ struct({
    fields: {
      maxUnavailable: { schema: IntOrString },
      minAvailable: { schema: IntOrString },
      selector: { schema: LabelSelector },
      unhealthyPodEvictionPolicy: "string",
    },
  })
