// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type { Struct } from "./structs.js"

/** The name of each kind's struct, by its `apiVersion` and kind. */
export const KINDS: Readonly<Record<string, string>> = {
  "admissionregistration.k8s.io/v1 MutatingWebhookConfiguration":
    "admissionregistration.v1.MutatingWebhookConfiguration",
  "admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy": "admissionregistration.v1.ValidatingAdmissionPolicy",
  "admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding":
    "admissionregistration.v1.ValidatingAdmissionPolicyBinding",
  "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration":
    "admissionregistration.v1.ValidatingWebhookConfiguration",
  "apiextensions.k8s.io/v1 CustomResourceDefinition": "apiextensions.v1.CustomResourceDefinition",
  "apiregistration.k8s.io/v1 APIService": "apiregistration.v1.APIService",
  "apps/v1 ControllerRevision": "apps.v1.ControllerRevision",
  "apps/v1 DaemonSet": "apps.v1.DaemonSet",
  "apps/v1 Deployment": "apps.v1.Deployment",
  "apps/v1 ReplicaSet": "apps.v1.ReplicaSet",
  "apps/v1 StatefulSet": "apps.v1.StatefulSet",
  "authentication.k8s.io/v1 SelfSubjectReview": "authentication.v1.SelfSubjectReview",
  "authentication.k8s.io/v1 TokenRequest": "authentication.v1.TokenRequest",
  "authentication.k8s.io/v1 TokenReview": "authentication.v1.TokenReview",
  "authorization.k8s.io/v1 LocalSubjectAccessReview": "authorization.v1.LocalSubjectAccessReview",
  "authorization.k8s.io/v1 SelfSubjectAccessReview": "authorization.v1.SelfSubjectAccessReview",
  "authorization.k8s.io/v1 SelfSubjectRulesReview": "authorization.v1.SelfSubjectRulesReview",
  "authorization.k8s.io/v1 SubjectAccessReview": "authorization.v1.SubjectAccessReview",
  "autoscaling/v1 HorizontalPodAutoscaler": "autoscaling.v1.HorizontalPodAutoscaler",
  "autoscaling/v1 Scale": "autoscaling.v1.Scale",
  "autoscaling/v2 HorizontalPodAutoscaler": "autoscaling.v2.HorizontalPodAutoscaler",
  "batch/v1 CronJob": "batch.v1.CronJob",
  "batch/v1 Job": "batch.v1.Job",
  "certificates.k8s.io/v1 CertificateSigningRequest": "certificates.v1.CertificateSigningRequest",
  "coordination.k8s.io/v1 Lease": "coordination.v1.Lease",
  "discovery.k8s.io/v1 EndpointSlice": "discovery.v1.EndpointSlice",
  "events.k8s.io/v1 Event": "events.v1.Event",
  "flowcontrol.apiserver.k8s.io/v1 FlowSchema": "flowcontrol.v1.FlowSchema",
  "flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration": "flowcontrol.v1.PriorityLevelConfiguration",
  "networking.k8s.io/v1 IPAddress": "networking.v1.IPAddress",
  "networking.k8s.io/v1 Ingress": "networking.v1.Ingress",
  "networking.k8s.io/v1 IngressClass": "networking.v1.IngressClass",
  "networking.k8s.io/v1 NetworkPolicy": "networking.v1.NetworkPolicy",
  "networking.k8s.io/v1 ServiceCIDR": "networking.v1.ServiceCIDR",
  "node.k8s.io/v1 RuntimeClass": "node.v1.RuntimeClass",
  "policy/v1 Eviction": "policy.v1.Eviction",
  "policy/v1 PodDisruptionBudget": "policy.v1.PodDisruptionBudget",
  "rbac.authorization.k8s.io/v1 ClusterRole": "rbac.v1.ClusterRole",
  "rbac.authorization.k8s.io/v1 ClusterRoleBinding": "rbac.v1.ClusterRoleBinding",
  "rbac.authorization.k8s.io/v1 Role": "rbac.v1.Role",
  "rbac.authorization.k8s.io/v1 RoleBinding": "rbac.v1.RoleBinding",
  "resource.k8s.io/v1 DeviceClass": "resource.v1.DeviceClass",
  "resource.k8s.io/v1 ResourceClaim": "resource.v1.ResourceClaim",
  "resource.k8s.io/v1 ResourceClaimTemplate": "resource.v1.ResourceClaimTemplate",
  "resource.k8s.io/v1 ResourceSlice": "resource.v1.ResourceSlice",
  "scheduling.k8s.io/v1 PriorityClass": "scheduling.v1.PriorityClass",
  "storage.k8s.io/v1 CSIDriver": "storage.v1.CSIDriver",
  "storage.k8s.io/v1 CSINode": "storage.v1.CSINode",
  "storage.k8s.io/v1 CSIStorageCapacity": "storage.v1.CSIStorageCapacity",
  "storage.k8s.io/v1 StorageClass": "storage.v1.StorageClass",
  "storage.k8s.io/v1 VolumeAttachment": "storage.v1.VolumeAttachment",
  "storage.k8s.io/v1 VolumeAttributesClass": "storage.v1.VolumeAttributesClass",
  "v1 Binding": "core.v1.Binding",
  "v1 ComponentStatus": "core.v1.ComponentStatus",
  "v1 ConfigMap": "core.v1.ConfigMap",
  "v1 Endpoints": "core.v1.Endpoints",
  "v1 Event": "core.v1.Event",
  "v1 LimitRange": "core.v1.LimitRange",
  "v1 Namespace": "core.v1.Namespace",
  "v1 Node": "core.v1.Node",
  "v1 PersistentVolume": "core.v1.PersistentVolume",
  "v1 PersistentVolumeClaim": "core.v1.PersistentVolumeClaim",
  "v1 Pod": "core.v1.Pod",
  "v1 PodTemplate": "core.v1.PodTemplate",
  "v1 ReplicationController": "core.v1.ReplicationController",
  "v1 ResourceQuota": "core.v1.ResourceQuota",
  "v1 Secret": "core.v1.Secret",
  "v1 Service": "core.v1.Service",
  "v1 ServiceAccount": "core.v1.ServiceAccount",
}

export const STRUCTS: Readonly<Record<string, Struct>> = {
  "admissionregistration.v1.AuditAnnotation": { fields: { key: "string", valueExpression: "string" } },
  "admissionregistration.v1.ExpressionWarning": { fields: { fieldRef: "string", warning: "string" } },
  "admissionregistration.v1.MatchCondition": { fields: { expression: "string", name: "string" } },
  "admissionregistration.v1.MatchResources": {
    atomic: true,
    fields: {
      excludeResourceRules: { items: { struct: "admissionregistration.v1.NamedRuleWithOperations", always: true } },
      matchPolicy: "string",
      namespaceSelector: { struct: "meta.v1.LabelSelector" },
      objectSelector: { struct: "meta.v1.LabelSelector" },
      resourceRules: { items: { struct: "admissionregistration.v1.NamedRuleWithOperations", always: true } },
    },
  },
  "admissionregistration.v1.MutatingWebhook": {
    fields: {
      admissionReviewVersions: { items: "string" },
      clientConfig: { struct: "admissionregistration.v1.WebhookClientConfig", always: true },
      failurePolicy: "string",
      matchConditions: {
        items: { struct: "admissionregistration.v1.MatchCondition", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
      matchPolicy: "string",
      name: "string",
      namespaceSelector: { struct: "meta.v1.LabelSelector" },
      objectSelector: { struct: "meta.v1.LabelSelector" },
      reinvocationPolicy: "string",
      rules: { items: { struct: "admissionregistration.v1.RuleWithOperations", always: true } },
      sideEffects: "string",
      timeoutSeconds: "int32",
    },
  },
  "admissionregistration.v1.MutatingWebhookConfiguration": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      webhooks: {
        items: { struct: "admissionregistration.v1.MutatingWebhook", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
    },
  },
  "admissionregistration.v1.NamedRuleWithOperations": {
    atomic: true,
    fields: {
      apiGroups: { items: "string" },
      apiVersions: { items: "string" },
      operations: { items: "string" },
      resourceNames: { items: "string" },
      resources: { items: "string" },
      scope: "string",
    },
  },
  "admissionregistration.v1.ParamKind": { atomic: true, fields: { apiVersion: "string", kind: "string" } },
  "admissionregistration.v1.ParamRef": {
    atomic: true,
    fields: {
      name: "string",
      namespace: "string",
      parameterNotFoundAction: "string",
      selector: { struct: "meta.v1.LabelSelector" },
    },
  },
  "admissionregistration.v1.RuleWithOperations": {
    fields: {
      apiGroups: { items: "string" },
      apiVersions: { items: "string" },
      operations: { items: "string" },
      resources: { items: "string" },
      scope: "string",
    },
  },
  "admissionregistration.v1.ServiceReference": {
    fields: { name: "string", namespace: "string", path: "string", port: "int32" },
  },
  "admissionregistration.v1.TypeChecking": {
    fields: { expressionWarnings: { items: { struct: "admissionregistration.v1.ExpressionWarning", always: true } } },
  },
  "admissionregistration.v1.ValidatingAdmissionPolicy": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "admissionregistration.v1.ValidatingAdmissionPolicySpec", always: true },
      status: { struct: "admissionregistration.v1.ValidatingAdmissionPolicyStatus", always: true },
    },
  },
  "admissionregistration.v1.ValidatingAdmissionPolicyBinding": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec", always: true },
    },
  },
  "admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec": {
    fields: {
      matchResources: { struct: "admissionregistration.v1.MatchResources" },
      paramRef: { struct: "admissionregistration.v1.ParamRef" },
      policyName: "string",
      validationActions: { items: "string", keys: "set" },
    },
  },
  "admissionregistration.v1.ValidatingAdmissionPolicySpec": {
    fields: {
      auditAnnotations: { items: { struct: "admissionregistration.v1.AuditAnnotation", always: true } },
      failurePolicy: "string",
      matchConditions: {
        items: { struct: "admissionregistration.v1.MatchCondition", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
      matchConstraints: { struct: "admissionregistration.v1.MatchResources" },
      paramKind: { struct: "admissionregistration.v1.ParamKind" },
      validations: { items: { struct: "admissionregistration.v1.Validation", always: true } },
      variables: {
        items: { struct: "admissionregistration.v1.Variable", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
    },
  },
  "admissionregistration.v1.ValidatingAdmissionPolicyStatus": {
    fields: {
      conditions: { items: { struct: "meta.v1.Condition", always: true }, keys: ["type"] },
      observedGeneration: "int64",
      typeChecking: { struct: "admissionregistration.v1.TypeChecking" },
    },
  },
  "admissionregistration.v1.ValidatingWebhook": {
    fields: {
      admissionReviewVersions: { items: "string" },
      clientConfig: { struct: "admissionregistration.v1.WebhookClientConfig", always: true },
      failurePolicy: "string",
      matchConditions: {
        items: { struct: "admissionregistration.v1.MatchCondition", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
      matchPolicy: "string",
      name: "string",
      namespaceSelector: { struct: "meta.v1.LabelSelector" },
      objectSelector: { struct: "meta.v1.LabelSelector" },
      rules: { items: { struct: "admissionregistration.v1.RuleWithOperations", always: true } },
      sideEffects: "string",
      timeoutSeconds: "int32",
    },
  },
  "admissionregistration.v1.ValidatingWebhookConfiguration": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      webhooks: {
        items: { struct: "admissionregistration.v1.ValidatingWebhook", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
    },
  },
  "admissionregistration.v1.Validation": {
    fields: { expression: "string", message: "string", messageExpression: "string", reason: "string" },
  },
  "admissionregistration.v1.Variable": { atomic: true, fields: { expression: "string", name: "string" } },
  "admissionregistration.v1.WebhookClientConfig": {
    fields: { caBundle: "bytes", service: { struct: "admissionregistration.v1.ServiceReference" }, url: "string" },
  },
  "apiextensions.v1.CustomResourceColumnDefinition": {
    fields: {
      description: "string",
      format: "string",
      jsonPath: "string",
      name: "string",
      priority: "int32",
      type: "string",
    },
  },
  "apiextensions.v1.CustomResourceConversion": {
    fields: { strategy: "string", webhook: { struct: "apiextensions.v1.WebhookConversion" } },
  },
  "apiextensions.v1.CustomResourceDefinition": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "apiextensions.v1.CustomResourceDefinitionSpec", always: true },
      status: { struct: "apiextensions.v1.CustomResourceDefinitionStatus", always: true },
    },
  },
  "apiextensions.v1.CustomResourceDefinitionCondition": {
    fields: { lastTransitionTime: "time", message: "string", reason: "string", status: "string", type: "string" },
  },
  "apiextensions.v1.CustomResourceDefinitionNames": {
    fields: {
      categories: { items: "string" },
      kind: "string",
      listKind: "string",
      plural: "string",
      shortNames: { items: "string" },
      singular: "string",
    },
  },
  "apiextensions.v1.CustomResourceDefinitionSpec": {
    fields: {
      conversion: { struct: "apiextensions.v1.CustomResourceConversion" },
      group: "string",
      names: { struct: "apiextensions.v1.CustomResourceDefinitionNames", always: true },
      preserveUnknownFields: "boolean",
      scope: "string",
      versions: { items: { struct: "apiextensions.v1.CustomResourceDefinitionVersion", always: true } },
    },
  },
  "apiextensions.v1.CustomResourceDefinitionStatus": {
    fields: {
      acceptedNames: { struct: "apiextensions.v1.CustomResourceDefinitionNames", always: true },
      conditions: {
        items: { struct: "apiextensions.v1.CustomResourceDefinitionCondition", always: true },
        keys: ["type"],
      },
      storedVersions: { items: "string" },
    },
  },
  "apiextensions.v1.CustomResourceDefinitionVersion": {
    fields: {
      additionalPrinterColumns: { items: { struct: "apiextensions.v1.CustomResourceColumnDefinition", always: true } },
      deprecated: "boolean",
      deprecationWarning: "string",
      name: "string",
      schema: { struct: "apiextensions.v1.CustomResourceValidation" },
      selectableFields: { items: { struct: "apiextensions.v1.SelectableField", always: true } },
      served: "boolean",
      storage: "boolean",
      subresources: { struct: "apiextensions.v1.CustomResourceSubresources" },
    },
  },
  "apiextensions.v1.CustomResourceSubresourceScale": {
    fields: { labelSelectorPath: "string", specReplicasPath: "string", statusReplicasPath: "string" },
  },
  "apiextensions.v1.CustomResourceSubresources": {
    fields: { scale: { struct: "apiextensions.v1.CustomResourceSubresourceScale" }, status: "any" },
  },
  "apiextensions.v1.CustomResourceValidation": {
    fields: { openAPIV3Schema: { struct: "apiextensions.v1.JSONSchemaProps" } },
  },
  "apiextensions.v1.ExternalDocumentation": { fields: { description: "string", url: "string" } },
  "apiextensions.v1.JSONSchemaProps": {
    fields: {
      $ref: "string",
      $schema: "string",
      additionalItems: "any",
      additionalProperties: "any",
      allOf: { items: { struct: "apiextensions.v1.JSONSchemaProps", always: true } },
      anyOf: { items: { struct: "apiextensions.v1.JSONSchemaProps", always: true } },
      default: "any",
      definitions: { values: { struct: "apiextensions.v1.JSONSchemaProps", always: true } },
      dependencies: { values: "any" },
      description: "string",
      enum: { items: "any" },
      example: "any",
      exclusiveMaximum: "boolean",
      exclusiveMinimum: "boolean",
      externalDocs: { struct: "apiextensions.v1.ExternalDocumentation" },
      format: "string",
      id: "string",
      items: "any",
      maxItems: "int64",
      maxLength: "int64",
      maxProperties: "int64",
      maximum: "number",
      minItems: "int64",
      minLength: "int64",
      minProperties: "int64",
      minimum: "number",
      multipleOf: "number",
      not: { struct: "apiextensions.v1.JSONSchemaProps" },
      nullable: "boolean",
      oneOf: { items: { struct: "apiextensions.v1.JSONSchemaProps", always: true } },
      pattern: "string",
      patternProperties: { values: { struct: "apiextensions.v1.JSONSchemaProps", always: true } },
      properties: { values: { struct: "apiextensions.v1.JSONSchemaProps", always: true } },
      required: { items: "string" },
      title: "string",
      type: "string",
      uniqueItems: "boolean",
      "x-kubernetes-embedded-resource": "boolean",
      "x-kubernetes-int-or-string": "boolean",
      "x-kubernetes-list-map-keys": { items: "string" },
      "x-kubernetes-list-type": "string",
      "x-kubernetes-map-type": "string",
      "x-kubernetes-preserve-unknown-fields": "boolean",
      "x-kubernetes-validations": {
        items: { struct: "apiextensions.v1.ValidationRule", always: true },
        keys: ["rule"],
        mergeKey: "rule",
      },
    },
  },
  "apiextensions.v1.SelectableField": { fields: { jsonPath: "string" } },
  "apiextensions.v1.ServiceReference": {
    fields: { name: "string", namespace: "string", path: "string", port: "int32" },
  },
  "apiextensions.v1.ValidationRule": {
    fields: {
      fieldPath: "string",
      message: "string",
      messageExpression: "string",
      optionalOldSelf: "boolean",
      reason: "string",
      rule: "string",
    },
  },
  "apiextensions.v1.WebhookClientConfig": {
    fields: { caBundle: "bytes", service: { struct: "apiextensions.v1.ServiceReference" }, url: "string" },
  },
  "apiextensions.v1.WebhookConversion": {
    fields: {
      clientConfig: { struct: "apiextensions.v1.WebhookClientConfig" },
      conversionReviewVersions: { items: "string" },
    },
  },
  "apiregistration.v1.APIService": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "apiregistration.v1.APIServiceSpec", always: true },
      status: { struct: "apiregistration.v1.APIServiceStatus", always: true },
    },
  },
  "apiregistration.v1.APIServiceCondition": {
    fields: { lastTransitionTime: "time", message: "string", reason: "string", status: "string", type: "string" },
  },
  "apiregistration.v1.APIServiceSpec": {
    fields: {
      caBundle: "bytes",
      group: "string",
      groupPriorityMinimum: "int32",
      insecureSkipTLSVerify: "boolean",
      service: { struct: "apiregistration.v1.ServiceReference" },
      version: "string",
      versionPriority: "int32",
    },
  },
  "apiregistration.v1.APIServiceStatus": {
    fields: {
      conditions: {
        items: { struct: "apiregistration.v1.APIServiceCondition", always: true },
        keys: ["type"],
        mergeKey: "type",
      },
    },
  },
  "apiregistration.v1.ServiceReference": { fields: { name: "string", namespace: "string", port: "int32" } },
  "apps.v1.ControllerRevision": {
    fields: {
      apiVersion: "string",
      data: "any",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      revision: "int64",
    },
  },
  "apps.v1.DaemonSet": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "apps.v1.DaemonSetSpec", always: true },
      status: { struct: "apps.v1.DaemonSetStatus", always: true },
    },
  },
  "apps.v1.DaemonSetCondition": {
    fields: { lastTransitionTime: "time", message: "string", reason: "string", status: "string", type: "string" },
  },
  "apps.v1.DaemonSetSpec": {
    fields: {
      minReadySeconds: "int32",
      revisionHistoryLimit: "int32",
      selector: { struct: "meta.v1.LabelSelector" },
      template: { struct: "core.v1.PodTemplateSpec", always: true },
      updateStrategy: { struct: "apps.v1.DaemonSetUpdateStrategy", always: true },
    },
  },
  "apps.v1.DaemonSetStatus": {
    fields: {
      collisionCount: "int32",
      conditions: { items: { struct: "apps.v1.DaemonSetCondition", always: true }, keys: ["type"], mergeKey: "type" },
      currentNumberScheduled: "int32",
      desiredNumberScheduled: "int32",
      numberAvailable: "int32",
      numberMisscheduled: "int32",
      numberReady: "int32",
      numberUnavailable: "int32",
      observedGeneration: "int64",
      updatedNumberScheduled: "int32",
    },
  },
  "apps.v1.DaemonSetUpdateStrategy": {
    fields: { rollingUpdate: { struct: "apps.v1.RollingUpdateDaemonSet" }, type: "string" },
  },
  "apps.v1.Deployment": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "apps.v1.DeploymentSpec", always: true },
      status: { struct: "apps.v1.DeploymentStatus", always: true },
    },
  },
  "apps.v1.DeploymentCondition": {
    fields: {
      lastTransitionTime: "time",
      lastUpdateTime: "time",
      message: "string",
      reason: "string",
      status: "string",
      type: "string",
    },
  },
  "apps.v1.DeploymentSpec": {
    fields: {
      minReadySeconds: "int32",
      paused: "boolean",
      progressDeadlineSeconds: "int32",
      replicas: "int32",
      revisionHistoryLimit: "int32",
      selector: { struct: "meta.v1.LabelSelector" },
      strategy: { struct: "apps.v1.DeploymentStrategy", always: true },
      template: { struct: "core.v1.PodTemplateSpec", always: true },
    },
  },
  "apps.v1.DeploymentStatus": {
    fields: {
      availableReplicas: "int32",
      collisionCount: "int32",
      conditions: { items: { struct: "apps.v1.DeploymentCondition", always: true }, keys: ["type"], mergeKey: "type" },
      observedGeneration: "int64",
      readyReplicas: "int32",
      replicas: "int32",
      terminatingReplicas: "int32",
      unavailableReplicas: "int32",
      updatedReplicas: "int32",
    },
  },
  "apps.v1.DeploymentStrategy": {
    fields: { rollingUpdate: { struct: "apps.v1.RollingUpdateDeployment" }, type: "string" },
  },
  "apps.v1.ReplicaSet": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "apps.v1.ReplicaSetSpec", always: true },
      status: { struct: "apps.v1.ReplicaSetStatus", always: true },
    },
  },
  "apps.v1.ReplicaSetCondition": {
    fields: { lastTransitionTime: "time", message: "string", reason: "string", status: "string", type: "string" },
  },
  "apps.v1.ReplicaSetSpec": {
    fields: {
      minReadySeconds: "int32",
      replicas: "int32",
      selector: { struct: "meta.v1.LabelSelector" },
      template: { struct: "core.v1.PodTemplateSpec", always: true },
    },
  },
  "apps.v1.ReplicaSetStatus": {
    fields: {
      availableReplicas: "int32",
      conditions: { items: { struct: "apps.v1.ReplicaSetCondition", always: true }, keys: ["type"], mergeKey: "type" },
      fullyLabeledReplicas: "int32",
      observedGeneration: "int64",
      readyReplicas: "int32",
      replicas: "int32",
      terminatingReplicas: "int32",
    },
  },
  "apps.v1.RollingUpdateDaemonSet": { fields: { maxSurge: "intOrString", maxUnavailable: "intOrString" } },
  "apps.v1.RollingUpdateDeployment": { fields: { maxSurge: "intOrString", maxUnavailable: "intOrString" } },
  "apps.v1.RollingUpdateStatefulSetStrategy": { fields: { maxUnavailable: "intOrString", partition: "int32" } },
  "apps.v1.StatefulSet": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "apps.v1.StatefulSetSpec", always: true },
      status: { struct: "apps.v1.StatefulSetStatus", always: true },
    },
  },
  "apps.v1.StatefulSetCondition": {
    fields: { lastTransitionTime: "time", message: "string", reason: "string", status: "string", type: "string" },
  },
  "apps.v1.StatefulSetOrdinals": { fields: { start: "int32" } },
  "apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy": {
    fields: { whenDeleted: "string", whenScaled: "string" },
  },
  "apps.v1.StatefulSetSpec": {
    fields: {
      minReadySeconds: "int32",
      ordinals: { struct: "apps.v1.StatefulSetOrdinals" },
      persistentVolumeClaimRetentionPolicy: { struct: "apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy" },
      podManagementPolicy: "string",
      replicas: "int32",
      revisionHistoryLimit: "int32",
      selector: { struct: "meta.v1.LabelSelector" },
      serviceName: "string",
      template: { struct: "core.v1.PodTemplateSpec", always: true },
      updateStrategy: { struct: "apps.v1.StatefulSetUpdateStrategy", always: true },
      volumeClaimTemplates: { items: { struct: "core.v1.PersistentVolumeClaim", always: true } },
    },
  },
  "apps.v1.StatefulSetStatus": {
    fields: {
      availableReplicas: "int32",
      collisionCount: "int32",
      conditions: { items: { struct: "apps.v1.StatefulSetCondition", always: true }, keys: ["type"], mergeKey: "type" },
      currentReplicas: "int32",
      currentRevision: "string",
      observedGeneration: "int64",
      readyReplicas: "int32",
      replicas: "int32",
      updateRevision: "string",
      updatedReplicas: "int32",
    },
  },
  "apps.v1.StatefulSetUpdateStrategy": {
    fields: { rollingUpdate: { struct: "apps.v1.RollingUpdateStatefulSetStrategy" }, type: "string" },
  },
  "authentication.v1.BoundObjectReference": {
    fields: { apiVersion: "string", kind: "string", name: "string", uid: "string" },
  },
  "authentication.v1.SelfSubjectReview": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      status: { struct: "authentication.v1.SelfSubjectReviewStatus", always: true },
    },
  },
  "authentication.v1.SelfSubjectReviewStatus": {
    fields: { userInfo: { struct: "authentication.v1.UserInfo", always: true } },
  },
  "authentication.v1.TokenRequest": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "authentication.v1.TokenRequestSpec", always: true },
      status: { struct: "authentication.v1.TokenRequestStatus", always: true },
    },
  },
  "authentication.v1.TokenRequestSpec": {
    fields: {
      audiences: { items: "string" },
      boundObjectRef: { struct: "authentication.v1.BoundObjectReference" },
      expirationSeconds: "int64",
    },
  },
  "authentication.v1.TokenRequestStatus": { fields: { expirationTimestamp: "time", token: "string" } },
  "authentication.v1.TokenReview": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "authentication.v1.TokenReviewSpec", always: true },
      status: { struct: "authentication.v1.TokenReviewStatus", always: true },
    },
  },
  "authentication.v1.TokenReviewSpec": { fields: { audiences: { items: "string" }, token: "string" } },
  "authentication.v1.TokenReviewStatus": {
    fields: {
      audiences: { items: "string" },
      authenticated: "boolean",
      error: "string",
      user: { struct: "authentication.v1.UserInfo", always: true },
    },
  },
  "authentication.v1.UserInfo": {
    fields: { extra: { values: { items: "string" } }, groups: { items: "string" }, uid: "string", username: "string" },
  },
  "authorization.v1.FieldSelectorAttributes": {
    fields: {
      rawSelector: "string",
      requirements: { items: { struct: "meta.v1.FieldSelectorRequirement", always: true } },
    },
  },
  "authorization.v1.LabelSelectorAttributes": {
    fields: {
      rawSelector: "string",
      requirements: { items: { struct: "meta.v1.LabelSelectorRequirement", always: true } },
    },
  },
  "authorization.v1.LocalSubjectAccessReview": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "authorization.v1.SubjectAccessReviewSpec", always: true },
      status: { struct: "authorization.v1.SubjectAccessReviewStatus", always: true },
    },
  },
  "authorization.v1.NonResourceAttributes": { fields: { path: "string", verb: "string" } },
  "authorization.v1.NonResourceRule": { fields: { nonResourceURLs: { items: "string" }, verbs: { items: "string" } } },
  "authorization.v1.ResourceAttributes": {
    fields: {
      fieldSelector: { struct: "authorization.v1.FieldSelectorAttributes" },
      group: "string",
      labelSelector: { struct: "authorization.v1.LabelSelectorAttributes" },
      name: "string",
      namespace: "string",
      resource: "string",
      subresource: "string",
      verb: "string",
      version: "string",
    },
  },
  "authorization.v1.ResourceRule": {
    fields: {
      apiGroups: { items: "string" },
      resourceNames: { items: "string" },
      resources: { items: "string" },
      verbs: { items: "string" },
    },
  },
  "authorization.v1.SelfSubjectAccessReview": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "authorization.v1.SelfSubjectAccessReviewSpec", always: true },
      status: { struct: "authorization.v1.SubjectAccessReviewStatus", always: true },
    },
  },
  "authorization.v1.SelfSubjectAccessReviewSpec": {
    fields: {
      nonResourceAttributes: { struct: "authorization.v1.NonResourceAttributes" },
      resourceAttributes: { struct: "authorization.v1.ResourceAttributes" },
    },
  },
  "authorization.v1.SelfSubjectRulesReview": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "authorization.v1.SelfSubjectRulesReviewSpec", always: true },
      status: { struct: "authorization.v1.SubjectRulesReviewStatus", always: true },
    },
  },
  "authorization.v1.SelfSubjectRulesReviewSpec": { fields: { namespace: "string" } },
  "authorization.v1.SubjectAccessReview": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "authorization.v1.SubjectAccessReviewSpec", always: true },
      status: { struct: "authorization.v1.SubjectAccessReviewStatus", always: true },
    },
  },
  "authorization.v1.SubjectAccessReviewSpec": {
    fields: {
      extra: { values: { items: "string" } },
      groups: { items: "string" },
      nonResourceAttributes: { struct: "authorization.v1.NonResourceAttributes" },
      resourceAttributes: { struct: "authorization.v1.ResourceAttributes" },
      uid: "string",
      user: "string",
    },
  },
  "authorization.v1.SubjectAccessReviewStatus": {
    fields: { allowed: "boolean", denied: "boolean", evaluationError: "string", reason: "string" },
  },
  "authorization.v1.SubjectRulesReviewStatus": {
    fields: {
      evaluationError: "string",
      incomplete: "boolean",
      nonResourceRules: { items: { struct: "authorization.v1.NonResourceRule", always: true } },
      resourceRules: { items: { struct: "authorization.v1.ResourceRule", always: true } },
    },
  },
  "autoscaling.v1.CrossVersionObjectReference": {
    atomic: true,
    fields: { apiVersion: "string", kind: "string", name: "string" },
  },
  "autoscaling.v1.HorizontalPodAutoscaler": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "autoscaling.v1.HorizontalPodAutoscalerSpec", always: true },
      status: { struct: "autoscaling.v1.HorizontalPodAutoscalerStatus", always: true },
    },
  },
  "autoscaling.v1.HorizontalPodAutoscalerSpec": {
    fields: {
      maxReplicas: "int32",
      minReplicas: "int32",
      scaleTargetRef: { struct: "autoscaling.v1.CrossVersionObjectReference", always: true },
      targetCPUUtilizationPercentage: "int32",
    },
  },
  "autoscaling.v1.HorizontalPodAutoscalerStatus": {
    fields: {
      currentCPUUtilizationPercentage: "int32",
      currentReplicas: "int32",
      desiredReplicas: "int32",
      lastScaleTime: "time",
      observedGeneration: "int64",
    },
  },
  "autoscaling.v1.Scale": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "autoscaling.v1.ScaleSpec", always: true },
      status: { struct: "autoscaling.v1.ScaleStatus", always: true },
    },
  },
  "autoscaling.v1.ScaleSpec": { fields: { replicas: "int32" } },
  "autoscaling.v1.ScaleStatus": { fields: { replicas: "int32", selector: "string" } },
  "autoscaling.v2.ContainerResourceMetricSource": {
    fields: { container: "string", name: "string", target: { struct: "autoscaling.v2.MetricTarget", always: true } },
  },
  "autoscaling.v2.ContainerResourceMetricStatus": {
    fields: {
      container: "string",
      current: { struct: "autoscaling.v2.MetricValueStatus", always: true },
      name: "string",
    },
  },
  "autoscaling.v2.CrossVersionObjectReference": { fields: { apiVersion: "string", kind: "string", name: "string" } },
  "autoscaling.v2.ExternalMetricSource": {
    fields: {
      metric: { struct: "autoscaling.v2.MetricIdentifier", always: true },
      target: { struct: "autoscaling.v2.MetricTarget", always: true },
    },
  },
  "autoscaling.v2.ExternalMetricStatus": {
    fields: {
      current: { struct: "autoscaling.v2.MetricValueStatus", always: true },
      metric: { struct: "autoscaling.v2.MetricIdentifier", always: true },
    },
  },
  "autoscaling.v2.HPAScalingPolicy": { fields: { periodSeconds: "int32", type: "string", value: "int32" } },
  "autoscaling.v2.HPAScalingRules": {
    fields: {
      policies: { items: { struct: "autoscaling.v2.HPAScalingPolicy", always: true } },
      selectPolicy: "string",
      stabilizationWindowSeconds: "int32",
      tolerance: "quantity",
    },
  },
  "autoscaling.v2.HorizontalPodAutoscaler": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "autoscaling.v2.HorizontalPodAutoscalerSpec", always: true },
      status: { struct: "autoscaling.v2.HorizontalPodAutoscalerStatus", always: true },
    },
  },
  "autoscaling.v2.HorizontalPodAutoscalerBehavior": {
    fields: {
      scaleDown: { struct: "autoscaling.v2.HPAScalingRules" },
      scaleUp: { struct: "autoscaling.v2.HPAScalingRules" },
    },
  },
  "autoscaling.v2.HorizontalPodAutoscalerCondition": {
    fields: { lastTransitionTime: "time", message: "string", reason: "string", status: "string", type: "string" },
  },
  "autoscaling.v2.HorizontalPodAutoscalerSpec": {
    fields: {
      behavior: { struct: "autoscaling.v2.HorizontalPodAutoscalerBehavior" },
      maxReplicas: "int32",
      metrics: { items: { struct: "autoscaling.v2.MetricSpec", always: true } },
      minReplicas: "int32",
      scaleTargetRef: { struct: "autoscaling.v2.CrossVersionObjectReference", always: true },
    },
  },
  "autoscaling.v2.HorizontalPodAutoscalerStatus": {
    fields: {
      conditions: {
        items: { struct: "autoscaling.v2.HorizontalPodAutoscalerCondition", always: true },
        keys: ["type"],
        mergeKey: "type",
      },
      currentMetrics: { items: { struct: "autoscaling.v2.MetricStatus", always: true } },
      currentReplicas: "int32",
      desiredReplicas: "int32",
      lastScaleTime: "time",
      observedGeneration: "int64",
    },
  },
  "autoscaling.v2.MetricIdentifier": { fields: { name: "string", selector: { struct: "meta.v1.LabelSelector" } } },
  "autoscaling.v2.MetricSpec": {
    fields: {
      containerResource: { struct: "autoscaling.v2.ContainerResourceMetricSource" },
      external: { struct: "autoscaling.v2.ExternalMetricSource" },
      object: { struct: "autoscaling.v2.ObjectMetricSource" },
      pods: { struct: "autoscaling.v2.PodsMetricSource" },
      resource: { struct: "autoscaling.v2.ResourceMetricSource" },
      type: "string",
    },
  },
  "autoscaling.v2.MetricStatus": {
    fields: {
      containerResource: { struct: "autoscaling.v2.ContainerResourceMetricStatus" },
      external: { struct: "autoscaling.v2.ExternalMetricStatus" },
      object: { struct: "autoscaling.v2.ObjectMetricStatus" },
      pods: { struct: "autoscaling.v2.PodsMetricStatus" },
      resource: { struct: "autoscaling.v2.ResourceMetricStatus" },
      type: "string",
    },
  },
  "autoscaling.v2.MetricTarget": {
    fields: { averageUtilization: "int32", averageValue: "quantity", type: "string", value: "quantity" },
  },
  "autoscaling.v2.MetricValueStatus": {
    fields: { averageUtilization: "int32", averageValue: "quantity", value: "quantity" },
  },
  "autoscaling.v2.ObjectMetricSource": {
    fields: {
      describedObject: { struct: "autoscaling.v2.CrossVersionObjectReference", always: true },
      metric: { struct: "autoscaling.v2.MetricIdentifier", always: true },
      target: { struct: "autoscaling.v2.MetricTarget", always: true },
    },
  },
  "autoscaling.v2.ObjectMetricStatus": {
    fields: {
      current: { struct: "autoscaling.v2.MetricValueStatus", always: true },
      describedObject: { struct: "autoscaling.v2.CrossVersionObjectReference", always: true },
      metric: { struct: "autoscaling.v2.MetricIdentifier", always: true },
    },
  },
  "autoscaling.v2.PodsMetricSource": {
    fields: {
      metric: { struct: "autoscaling.v2.MetricIdentifier", always: true },
      target: { struct: "autoscaling.v2.MetricTarget", always: true },
    },
  },
  "autoscaling.v2.PodsMetricStatus": {
    fields: {
      current: { struct: "autoscaling.v2.MetricValueStatus", always: true },
      metric: { struct: "autoscaling.v2.MetricIdentifier", always: true },
    },
  },
  "autoscaling.v2.ResourceMetricSource": {
    fields: { name: "string", target: { struct: "autoscaling.v2.MetricTarget", always: true } },
  },
  "autoscaling.v2.ResourceMetricStatus": {
    fields: { current: { struct: "autoscaling.v2.MetricValueStatus", always: true }, name: "string" },
  },
  "batch.v1.CronJob": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "batch.v1.CronJobSpec", always: true },
      status: { struct: "batch.v1.CronJobStatus", always: true },
    },
  },
  "batch.v1.CronJobSpec": {
    fields: {
      concurrencyPolicy: "string",
      failedJobsHistoryLimit: "int32",
      jobTemplate: { struct: "batch.v1.JobTemplateSpec", always: true },
      schedule: "string",
      startingDeadlineSeconds: "int64",
      successfulJobsHistoryLimit: "int32",
      suspend: "boolean",
      timeZone: "string",
    },
  },
  "batch.v1.CronJobStatus": {
    fields: {
      active: { items: { struct: "core.v1.ObjectReference", always: true } },
      lastScheduleTime: "time",
      lastSuccessfulTime: "time",
    },
  },
  "batch.v1.Job": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "batch.v1.JobSpec", always: true },
      status: { struct: "batch.v1.JobStatus", always: true },
    },
  },
  "batch.v1.JobCondition": {
    fields: {
      lastProbeTime: "time",
      lastTransitionTime: "time",
      message: "string",
      reason: "string",
      status: "string",
      type: "string",
    },
  },
  "batch.v1.JobSpec": {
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
      podFailurePolicy: { struct: "batch.v1.PodFailurePolicy" },
      podReplacementPolicy: "string",
      selector: { struct: "meta.v1.LabelSelector" },
      successPolicy: { struct: "batch.v1.SuccessPolicy" },
      suspend: "boolean",
      template: { struct: "core.v1.PodTemplateSpec", always: true },
      ttlSecondsAfterFinished: "int32",
    },
  },
  "batch.v1.JobStatus": {
    fields: {
      active: "int32",
      completedIndexes: "string",
      completionTime: "time",
      conditions: { items: { struct: "batch.v1.JobCondition", always: true }, mergeKey: "type" },
      failed: "int32",
      failedIndexes: "string",
      ready: "int32",
      startTime: "time",
      succeeded: "int32",
      terminating: "int32",
      uncountedTerminatedPods: { struct: "batch.v1.UncountedTerminatedPods" },
    },
  },
  "batch.v1.JobTemplateSpec": {
    fields: {
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "batch.v1.JobSpec", always: true },
    },
  },
  "batch.v1.PodFailurePolicy": {
    fields: { rules: { items: { struct: "batch.v1.PodFailurePolicyRule", always: true } } },
  },
  "batch.v1.PodFailurePolicyOnExitCodesRequirement": {
    fields: { containerName: "string", operator: "string", values: { items: "int32", keys: "set" } },
  },
  "batch.v1.PodFailurePolicyOnPodConditionsPattern": { fields: { status: "string", type: "string" } },
  "batch.v1.PodFailurePolicyRule": {
    fields: {
      action: "string",
      onExitCodes: { struct: "batch.v1.PodFailurePolicyOnExitCodesRequirement" },
      onPodConditions: { items: { struct: "batch.v1.PodFailurePolicyOnPodConditionsPattern", always: true } },
    },
  },
  "batch.v1.SuccessPolicy": { fields: { rules: { items: { struct: "batch.v1.SuccessPolicyRule", always: true } } } },
  "batch.v1.SuccessPolicyRule": { fields: { succeededCount: "int32", succeededIndexes: "string" } },
  "batch.v1.UncountedTerminatedPods": {
    fields: { failed: { items: "string", keys: "set" }, succeeded: { items: "string", keys: "set" } },
  },
  "certificates.v1.CertificateSigningRequest": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "certificates.v1.CertificateSigningRequestSpec", always: true },
      status: { struct: "certificates.v1.CertificateSigningRequestStatus", always: true },
    },
  },
  "certificates.v1.CertificateSigningRequestCondition": {
    fields: {
      lastTransitionTime: "time",
      lastUpdateTime: "time",
      message: "string",
      reason: "string",
      status: "string",
      type: "string",
    },
  },
  "certificates.v1.CertificateSigningRequestSpec": {
    fields: {
      expirationSeconds: "int32",
      extra: { values: { items: "string" } },
      groups: { items: "string" },
      request: "bytes",
      signerName: "string",
      uid: "string",
      usages: { items: "string" },
      username: "string",
    },
  },
  "certificates.v1.CertificateSigningRequestStatus": {
    fields: {
      certificate: "bytes",
      conditions: {
        items: { struct: "certificates.v1.CertificateSigningRequestCondition", always: true },
        keys: ["type"],
      },
    },
  },
  "coordination.v1.Lease": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "coordination.v1.LeaseSpec", always: true },
    },
  },
  "coordination.v1.LeaseSpec": {
    fields: {
      acquireTime: "microTime",
      holderIdentity: "string",
      leaseDurationSeconds: "int32",
      leaseTransitions: "int32",
      preferredHolder: "string",
      renewTime: "microTime",
      strategy: "string",
    },
  },
  "core.v1.AWSElasticBlockStoreVolumeSource": {
    fields: { fsType: "string", partition: "int32", readOnly: "boolean", volumeID: "string" },
  },
  "core.v1.Affinity": {
    fields: {
      nodeAffinity: { struct: "core.v1.NodeAffinity" },
      podAffinity: { struct: "core.v1.PodAffinity" },
      podAntiAffinity: { struct: "core.v1.PodAntiAffinity" },
    },
  },
  "core.v1.AppArmorProfile": { fields: { localhostProfile: "string", type: "string" } },
  "core.v1.AttachedVolume": { fields: { devicePath: "string", name: "string" } },
  "core.v1.AzureDiskVolumeSource": {
    fields: {
      cachingMode: "string",
      diskName: "string",
      diskURI: "string",
      fsType: "string",
      kind: "string",
      readOnly: "boolean",
    },
  },
  "core.v1.AzureFilePersistentVolumeSource": {
    fields: { readOnly: "boolean", secretName: "string", secretNamespace: "string", shareName: "string" },
  },
  "core.v1.AzureFileVolumeSource": { fields: { readOnly: "boolean", secretName: "string", shareName: "string" } },
  "core.v1.Binding": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      target: { struct: "core.v1.ObjectReference", always: true },
    },
  },
  "core.v1.CSIPersistentVolumeSource": {
    fields: {
      controllerExpandSecretRef: { struct: "core.v1.SecretReference" },
      controllerPublishSecretRef: { struct: "core.v1.SecretReference" },
      driver: "string",
      fsType: "string",
      nodeExpandSecretRef: { struct: "core.v1.SecretReference" },
      nodePublishSecretRef: { struct: "core.v1.SecretReference" },
      nodeStageSecretRef: { struct: "core.v1.SecretReference" },
      readOnly: "boolean",
      volumeAttributes: { values: "string" },
      volumeHandle: "string",
    },
  },
  "core.v1.CSIVolumeSource": {
    fields: {
      driver: "string",
      fsType: "string",
      nodePublishSecretRef: { struct: "core.v1.LocalObjectReference" },
      readOnly: "boolean",
      volumeAttributes: { values: "string" },
    },
  },
  "core.v1.Capabilities": { fields: { add: { items: "string" }, drop: { items: "string" } } },
  "core.v1.CephFSPersistentVolumeSource": {
    fields: {
      monitors: { items: "string" },
      path: "string",
      readOnly: "boolean",
      secretFile: "string",
      secretRef: { struct: "core.v1.SecretReference" },
      user: "string",
    },
  },
  "core.v1.CephFSVolumeSource": {
    fields: {
      monitors: { items: "string" },
      path: "string",
      readOnly: "boolean",
      secretFile: "string",
      secretRef: { struct: "core.v1.LocalObjectReference" },
      user: "string",
    },
  },
  "core.v1.CinderPersistentVolumeSource": {
    fields: {
      fsType: "string",
      readOnly: "boolean",
      secretRef: { struct: "core.v1.SecretReference" },
      volumeID: "string",
    },
  },
  "core.v1.CinderVolumeSource": {
    fields: {
      fsType: "string",
      readOnly: "boolean",
      secretRef: { struct: "core.v1.LocalObjectReference" },
      volumeID: "string",
    },
  },
  "core.v1.ClientIPConfig": { fields: { timeoutSeconds: "int32" } },
  "core.v1.ClusterTrustBundleProjection": {
    fields: {
      labelSelector: { struct: "meta.v1.LabelSelector" },
      name: "string",
      optional: "boolean",
      path: "string",
      signerName: "string",
    },
  },
  "core.v1.ComponentCondition": { fields: { error: "string", message: "string", status: "string", type: "string" } },
  "core.v1.ComponentStatus": {
    fields: {
      apiVersion: "string",
      conditions: { items: { struct: "core.v1.ComponentCondition", always: true }, keys: ["type"], mergeKey: "type" },
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
    },
  },
  "core.v1.ConfigMap": {
    fields: {
      apiVersion: "string",
      binaryData: { values: "bytes" },
      data: { values: "string" },
      immutable: "boolean",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
    },
  },
  "core.v1.ConfigMapEnvSource": { fields: { name: "string", optional: "boolean" } },
  "core.v1.ConfigMapKeySelector": { atomic: true, fields: { key: "string", name: "string", optional: "boolean" } },
  "core.v1.ConfigMapNodeConfigSource": {
    fields: {
      kubeletConfigKey: "string",
      name: "string",
      namespace: "string",
      resourceVersion: "string",
      uid: "string",
    },
  },
  "core.v1.ConfigMapProjection": {
    fields: { items: { items: { struct: "core.v1.KeyToPath", always: true } }, name: "string", optional: "boolean" },
  },
  "core.v1.ConfigMapVolumeSource": {
    fields: {
      defaultMode: "int32",
      items: { items: { struct: "core.v1.KeyToPath", always: true } },
      name: "string",
      optional: "boolean",
    },
  },
  "core.v1.Container": {
    fields: {
      args: { items: "string" },
      command: { items: "string" },
      env: { items: { struct: "core.v1.EnvVar", always: true }, keys: ["name"], mergeKey: "name" },
      envFrom: { items: { struct: "core.v1.EnvFromSource", always: true } },
      image: "string",
      imagePullPolicy: "string",
      lifecycle: { struct: "core.v1.Lifecycle" },
      livenessProbe: { struct: "core.v1.Probe" },
      name: "string",
      ports: {
        items: { struct: "core.v1.ContainerPort", always: true },
        keys: ["containerPort", "protocol"],
        mergeKey: "containerPort",
        keyDefaults: { protocol: "TCP" },
      },
      readinessProbe: { struct: "core.v1.Probe" },
      resizePolicy: { items: { struct: "core.v1.ContainerResizePolicy", always: true } },
      resources: { struct: "core.v1.ResourceRequirements", always: true },
      restartPolicy: "string",
      restartPolicyRules: { items: { struct: "core.v1.ContainerRestartRule", always: true } },
      securityContext: { struct: "core.v1.SecurityContext" },
      startupProbe: { struct: "core.v1.Probe" },
      stdin: "boolean",
      stdinOnce: "boolean",
      terminationMessagePath: "string",
      terminationMessagePolicy: "string",
      tty: "boolean",
      volumeDevices: {
        items: { struct: "core.v1.VolumeDevice", always: true },
        keys: ["devicePath"],
        mergeKey: "devicePath",
      },
      volumeMounts: {
        items: { struct: "core.v1.VolumeMount", always: true },
        keys: ["mountPath"],
        mergeKey: "mountPath",
      },
      workingDir: "string",
    },
  },
  "core.v1.ContainerExtendedResourceRequest": {
    fields: { containerName: "string", requestName: "string", resourceName: "string" },
  },
  "core.v1.ContainerImage": { fields: { names: { items: "string" }, sizeBytes: "int64" } },
  "core.v1.ContainerPort": {
    fields: { containerPort: "int32", hostIP: "string", hostPort: "int32", name: "string", protocol: "string" },
  },
  "core.v1.ContainerResizePolicy": { fields: { resourceName: "string", restartPolicy: "string" } },
  "core.v1.ContainerRestartRule": {
    fields: { action: "string", exitCodes: { struct: "core.v1.ContainerRestartRuleOnExitCodes" } },
  },
  "core.v1.ContainerRestartRuleOnExitCodes": {
    fields: { operator: "string", values: { items: "int32", keys: "set" } },
  },
  "core.v1.ContainerState": {
    fields: {
      running: { struct: "core.v1.ContainerStateRunning" },
      terminated: { struct: "core.v1.ContainerStateTerminated" },
      waiting: { struct: "core.v1.ContainerStateWaiting" },
    },
  },
  "core.v1.ContainerStateRunning": { fields: { startedAt: "time" } },
  "core.v1.ContainerStateTerminated": {
    fields: {
      containerID: "string",
      exitCode: "int32",
      finishedAt: "time",
      message: "string",
      reason: "string",
      signal: "int32",
      startedAt: "time",
    },
  },
  "core.v1.ContainerStateWaiting": { fields: { message: "string", reason: "string" } },
  "core.v1.ContainerStatus": {
    fields: {
      allocatedResources: { values: "quantity" },
      allocatedResourcesStatus: {
        items: { struct: "core.v1.ResourceStatus", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
      containerID: "string",
      image: "string",
      imageID: "string",
      lastState: { struct: "core.v1.ContainerState", always: true },
      name: "string",
      ready: "boolean",
      resources: { struct: "core.v1.ResourceRequirements" },
      restartCount: "int32",
      started: "boolean",
      state: { struct: "core.v1.ContainerState", always: true },
      stopSignal: "string",
      user: { struct: "core.v1.ContainerUser" },
      volumeMounts: {
        items: { struct: "core.v1.VolumeMountStatus", always: true },
        keys: ["mountPath"],
        mergeKey: "mountPath",
      },
    },
  },
  "core.v1.ContainerUser": { fields: { linux: { struct: "core.v1.LinuxContainerUser" } } },
  "core.v1.DaemonEndpoint": { fields: { Port: "int32" } },
  "core.v1.DownwardAPIProjection": {
    fields: { items: { items: { struct: "core.v1.DownwardAPIVolumeFile", always: true } } },
  },
  "core.v1.DownwardAPIVolumeFile": {
    fields: {
      fieldRef: { struct: "core.v1.ObjectFieldSelector" },
      mode: "int32",
      path: "string",
      resourceFieldRef: { struct: "core.v1.ResourceFieldSelector" },
    },
  },
  "core.v1.DownwardAPIVolumeSource": {
    fields: { defaultMode: "int32", items: { items: { struct: "core.v1.DownwardAPIVolumeFile", always: true } } },
  },
  "core.v1.EmptyDirVolumeSource": { fields: { medium: "string", sizeLimit: "quantity" } },
  "core.v1.EndpointAddress": {
    atomic: true,
    fields: { hostname: "string", ip: "string", nodeName: "string", targetRef: { struct: "core.v1.ObjectReference" } },
  },
  "core.v1.EndpointPort": {
    atomic: true,
    fields: { appProtocol: "string", name: "string", port: "int32", protocol: "string" },
  },
  "core.v1.EndpointSubset": {
    fields: {
      addresses: { items: { struct: "core.v1.EndpointAddress", always: true } },
      notReadyAddresses: { items: { struct: "core.v1.EndpointAddress", always: true } },
      ports: { items: { struct: "core.v1.EndpointPort", always: true } },
    },
  },
  "core.v1.Endpoints": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      subsets: { items: { struct: "core.v1.EndpointSubset", always: true } },
    },
  },
  "core.v1.EnvFromSource": {
    fields: {
      configMapRef: { struct: "core.v1.ConfigMapEnvSource" },
      prefix: "string",
      secretRef: { struct: "core.v1.SecretEnvSource" },
    },
  },
  "core.v1.EnvVar": { fields: { name: "string", value: "string", valueFrom: { struct: "core.v1.EnvVarSource" } } },
  "core.v1.EnvVarSource": {
    fields: {
      configMapKeyRef: { struct: "core.v1.ConfigMapKeySelector" },
      fieldRef: { struct: "core.v1.ObjectFieldSelector" },
      fileKeyRef: { struct: "core.v1.FileKeySelector" },
      resourceFieldRef: { struct: "core.v1.ResourceFieldSelector" },
      secretKeyRef: { struct: "core.v1.SecretKeySelector" },
    },
  },
  "core.v1.EphemeralContainer": {
    fields: {
      args: { items: "string" },
      command: { items: "string" },
      env: { items: { struct: "core.v1.EnvVar", always: true }, keys: ["name"], mergeKey: "name" },
      envFrom: { items: { struct: "core.v1.EnvFromSource", always: true } },
      image: "string",
      imagePullPolicy: "string",
      lifecycle: { struct: "core.v1.Lifecycle" },
      livenessProbe: { struct: "core.v1.Probe" },
      name: "string",
      ports: {
        items: { struct: "core.v1.ContainerPort", always: true },
        keys: ["containerPort", "protocol"],
        mergeKey: "containerPort",
        keyDefaults: { protocol: "TCP" },
      },
      readinessProbe: { struct: "core.v1.Probe" },
      resizePolicy: { items: { struct: "core.v1.ContainerResizePolicy", always: true } },
      resources: { struct: "core.v1.ResourceRequirements", always: true },
      restartPolicy: "string",
      restartPolicyRules: { items: { struct: "core.v1.ContainerRestartRule", always: true } },
      securityContext: { struct: "core.v1.SecurityContext" },
      startupProbe: { struct: "core.v1.Probe" },
      stdin: "boolean",
      stdinOnce: "boolean",
      targetContainerName: "string",
      terminationMessagePath: "string",
      terminationMessagePolicy: "string",
      tty: "boolean",
      volumeDevices: {
        items: { struct: "core.v1.VolumeDevice", always: true },
        keys: ["devicePath"],
        mergeKey: "devicePath",
      },
      volumeMounts: {
        items: { struct: "core.v1.VolumeMount", always: true },
        keys: ["mountPath"],
        mergeKey: "mountPath",
      },
      workingDir: "string",
    },
  },
  "core.v1.EphemeralVolumeSource": {
    fields: { volumeClaimTemplate: { struct: "core.v1.PersistentVolumeClaimTemplate" } },
  },
  "core.v1.Event": {
    fields: {
      action: "string",
      apiVersion: "string",
      count: "int32",
      eventTime: "microTime",
      firstTimestamp: "time",
      involvedObject: { struct: "core.v1.ObjectReference", always: true },
      kind: "string",
      lastTimestamp: "time",
      message: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      reason: "string",
      related: { struct: "core.v1.ObjectReference" },
      reportingComponent: "string",
      reportingInstance: "string",
      series: { struct: "core.v1.EventSeries" },
      source: { struct: "core.v1.EventSource", always: true },
      type: "string",
    },
  },
  "core.v1.EventSeries": { fields: { count: "int32", lastObservedTime: "microTime" } },
  "core.v1.EventSource": { fields: { component: "string", host: "string" } },
  "core.v1.ExecAction": { fields: { command: { items: "string" } } },
  "core.v1.FCVolumeSource": {
    fields: {
      fsType: "string",
      lun: "int32",
      readOnly: "boolean",
      targetWWNs: { items: "string" },
      wwids: { items: "string" },
    },
  },
  "core.v1.FileKeySelector": {
    atomic: true,
    fields: { key: "string", optional: "boolean", path: "string", volumeName: "string" },
  },
  "core.v1.FlexPersistentVolumeSource": {
    fields: {
      driver: "string",
      fsType: "string",
      options: { values: "string" },
      readOnly: "boolean",
      secretRef: { struct: "core.v1.SecretReference" },
    },
  },
  "core.v1.FlexVolumeSource": {
    fields: {
      driver: "string",
      fsType: "string",
      options: { values: "string" },
      readOnly: "boolean",
      secretRef: { struct: "core.v1.LocalObjectReference" },
    },
  },
  "core.v1.FlockerVolumeSource": { fields: { datasetName: "string", datasetUUID: "string" } },
  "core.v1.GCEPersistentDiskVolumeSource": {
    fields: { fsType: "string", partition: "int32", pdName: "string", readOnly: "boolean" },
  },
  "core.v1.GRPCAction": { fields: { port: "int32", service: "string" } },
  "core.v1.GitRepoVolumeSource": { fields: { directory: "string", repository: "string", revision: "string" } },
  "core.v1.GlusterfsPersistentVolumeSource": {
    fields: { endpoints: "string", endpointsNamespace: "string", path: "string", readOnly: "boolean" },
  },
  "core.v1.GlusterfsVolumeSource": { fields: { endpoints: "string", path: "string", readOnly: "boolean" } },
  "core.v1.HTTPGetAction": {
    fields: {
      host: "string",
      httpHeaders: { items: { struct: "core.v1.HTTPHeader", always: true } },
      path: "string",
      port: "intOrString",
      scheme: "string",
    },
  },
  "core.v1.HTTPHeader": { fields: { name: "string", value: "string" } },
  "core.v1.HostAlias": { fields: { hostnames: { items: "string" }, ip: "string" } },
  "core.v1.HostIP": { fields: { ip: "string" } },
  "core.v1.HostPathVolumeSource": { fields: { path: "string", type: "string" } },
  "core.v1.ISCSIPersistentVolumeSource": {
    fields: {
      chapAuthDiscovery: "boolean",
      chapAuthSession: "boolean",
      fsType: "string",
      initiatorName: "string",
      iqn: "string",
      iscsiInterface: "string",
      lun: "int32",
      portals: { items: "string" },
      readOnly: "boolean",
      secretRef: { struct: "core.v1.SecretReference" },
      targetPortal: "string",
    },
  },
  "core.v1.ISCSIVolumeSource": {
    fields: {
      chapAuthDiscovery: "boolean",
      chapAuthSession: "boolean",
      fsType: "string",
      initiatorName: "string",
      iqn: "string",
      iscsiInterface: "string",
      lun: "int32",
      portals: { items: "string" },
      readOnly: "boolean",
      secretRef: { struct: "core.v1.LocalObjectReference" },
      targetPortal: "string",
    },
  },
  "core.v1.ImageVolumeSource": { fields: { pullPolicy: "string", reference: "string" } },
  "core.v1.KeyToPath": { fields: { key: "string", mode: "int32", path: "string" } },
  "core.v1.Lifecycle": {
    fields: {
      postStart: { struct: "core.v1.LifecycleHandler" },
      preStop: { struct: "core.v1.LifecycleHandler" },
      stopSignal: "string",
    },
  },
  "core.v1.LifecycleHandler": {
    fields: {
      exec: { struct: "core.v1.ExecAction" },
      httpGet: { struct: "core.v1.HTTPGetAction" },
      sleep: { struct: "core.v1.SleepAction" },
      tcpSocket: { struct: "core.v1.TCPSocketAction" },
    },
  },
  "core.v1.LimitRange": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.LimitRangeSpec", always: true },
    },
  },
  "core.v1.LimitRangeItem": {
    fields: {
      default: { values: "quantity" },
      defaultRequest: { values: "quantity" },
      max: { values: "quantity" },
      maxLimitRequestRatio: { values: "quantity" },
      min: { values: "quantity" },
      type: "string",
    },
  },
  "core.v1.LimitRangeSpec": { fields: { limits: { items: { struct: "core.v1.LimitRangeItem", always: true } } } },
  "core.v1.LinuxContainerUser": { fields: { gid: "int64", supplementalGroups: { items: "int64" }, uid: "int64" } },
  "core.v1.LoadBalancerIngress": {
    fields: {
      hostname: "string",
      ip: "string",
      ipMode: "string",
      ports: { items: { struct: "core.v1.PortStatus", always: true } },
    },
  },
  "core.v1.LoadBalancerStatus": {
    fields: { ingress: { items: { struct: "core.v1.LoadBalancerIngress", always: true } } },
  },
  "core.v1.LocalObjectReference": { atomic: true, fields: { name: "string" } },
  "core.v1.LocalVolumeSource": { fields: { fsType: "string", path: "string" } },
  "core.v1.ModifyVolumeStatus": { fields: { status: "string", targetVolumeAttributesClassName: "string" } },
  "core.v1.NFSVolumeSource": { fields: { path: "string", readOnly: "boolean", server: "string" } },
  "core.v1.Namespace": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.NamespaceSpec", always: true },
      status: { struct: "core.v1.NamespaceStatus", always: true },
    },
  },
  "core.v1.NamespaceCondition": {
    fields: { lastTransitionTime: "time", message: "string", reason: "string", status: "string", type: "string" },
  },
  "core.v1.NamespaceSpec": { fields: { finalizers: { items: "string" } } },
  "core.v1.NamespaceStatus": {
    fields: {
      conditions: { items: { struct: "core.v1.NamespaceCondition", always: true }, keys: ["type"], mergeKey: "type" },
      phase: "string",
    },
  },
  "core.v1.Node": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.NodeSpec", always: true },
      status: { struct: "core.v1.NodeStatus", always: true },
    },
  },
  "core.v1.NodeAddress": { fields: { address: "string", type: "string" } },
  "core.v1.NodeAffinity": {
    fields: {
      preferredDuringSchedulingIgnoredDuringExecution: {
        items: { struct: "core.v1.PreferredSchedulingTerm", always: true },
      },
      requiredDuringSchedulingIgnoredDuringExecution: { struct: "core.v1.NodeSelector" },
    },
  },
  "core.v1.NodeCondition": {
    fields: {
      lastHeartbeatTime: "time",
      lastTransitionTime: "time",
      message: "string",
      reason: "string",
      status: "string",
      type: "string",
    },
  },
  "core.v1.NodeConfigSource": { fields: { configMap: { struct: "core.v1.ConfigMapNodeConfigSource" } } },
  "core.v1.NodeConfigStatus": {
    fields: {
      active: { struct: "core.v1.NodeConfigSource" },
      assigned: { struct: "core.v1.NodeConfigSource" },
      error: "string",
      lastKnownGood: { struct: "core.v1.NodeConfigSource" },
    },
  },
  "core.v1.NodeDaemonEndpoints": { fields: { kubeletEndpoint: { struct: "core.v1.DaemonEndpoint", always: true } } },
  "core.v1.NodeFeatures": { fields: { supplementalGroupsPolicy: "boolean" } },
  "core.v1.NodeRuntimeHandler": {
    fields: { features: { struct: "core.v1.NodeRuntimeHandlerFeatures" }, name: "string" },
  },
  "core.v1.NodeRuntimeHandlerFeatures": { fields: { recursiveReadOnlyMounts: "boolean", userNamespaces: "boolean" } },
  "core.v1.NodeSelector": {
    atomic: true,
    fields: { nodeSelectorTerms: { items: { struct: "core.v1.NodeSelectorTerm", always: true } } },
  },
  "core.v1.NodeSelectorRequirement": { fields: { key: "string", operator: "string", values: { items: "string" } } },
  "core.v1.NodeSelectorTerm": {
    atomic: true,
    fields: {
      matchExpressions: { items: { struct: "core.v1.NodeSelectorRequirement", always: true } },
      matchFields: { items: { struct: "core.v1.NodeSelectorRequirement", always: true } },
    },
  },
  "core.v1.NodeSpec": {
    fields: {
      configSource: { struct: "core.v1.NodeConfigSource" },
      externalID: "string",
      podCIDR: "string",
      podCIDRs: { items: "string", keys: "set", mergeKey: "" },
      providerID: "string",
      taints: { items: { struct: "core.v1.Taint", always: true } },
      unschedulable: "boolean",
    },
  },
  "core.v1.NodeStatus": {
    fields: {
      addresses: { items: { struct: "core.v1.NodeAddress", always: true }, keys: ["type"], mergeKey: "type" },
      allocatable: { values: "quantity" },
      capacity: { values: "quantity" },
      conditions: { items: { struct: "core.v1.NodeCondition", always: true }, keys: ["type"], mergeKey: "type" },
      config: { struct: "core.v1.NodeConfigStatus" },
      daemonEndpoints: { struct: "core.v1.NodeDaemonEndpoints", always: true },
      features: { struct: "core.v1.NodeFeatures" },
      images: { items: { struct: "core.v1.ContainerImage", always: true } },
      nodeInfo: { struct: "core.v1.NodeSystemInfo", always: true },
      phase: "string",
      runtimeHandlers: { items: { struct: "core.v1.NodeRuntimeHandler", always: true } },
      volumesAttached: { items: { struct: "core.v1.AttachedVolume", always: true } },
      volumesInUse: { items: "string" },
    },
  },
  "core.v1.NodeSwapStatus": { fields: { capacity: "int64" } },
  "core.v1.NodeSystemInfo": {
    fields: {
      architecture: "string",
      bootID: "string",
      containerRuntimeVersion: "string",
      kernelVersion: "string",
      kubeProxyVersion: "string",
      kubeletVersion: "string",
      machineID: "string",
      operatingSystem: "string",
      osImage: "string",
      swap: { struct: "core.v1.NodeSwapStatus" },
      systemUUID: "string",
    },
  },
  "core.v1.ObjectFieldSelector": { atomic: true, fields: { apiVersion: "string", fieldPath: "string" } },
  "core.v1.ObjectReference": {
    atomic: true,
    fields: {
      apiVersion: "string",
      fieldPath: "string",
      kind: "string",
      name: "string",
      namespace: "string",
      resourceVersion: "string",
      uid: "string",
    },
  },
  "core.v1.PersistentVolume": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.PersistentVolumeSpec", always: true },
      status: { struct: "core.v1.PersistentVolumeStatus", always: true },
    },
  },
  "core.v1.PersistentVolumeClaim": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.PersistentVolumeClaimSpec", always: true },
      status: { struct: "core.v1.PersistentVolumeClaimStatus", always: true },
    },
  },
  "core.v1.PersistentVolumeClaimCondition": {
    fields: {
      lastProbeTime: "time",
      lastTransitionTime: "time",
      message: "string",
      reason: "string",
      status: "string",
      type: "string",
    },
  },
  "core.v1.PersistentVolumeClaimSpec": {
    fields: {
      accessModes: { items: "string" },
      dataSource: { struct: "core.v1.TypedLocalObjectReference" },
      dataSourceRef: { struct: "core.v1.TypedObjectReference" },
      resources: { struct: "core.v1.VolumeResourceRequirements", always: true },
      selector: { struct: "meta.v1.LabelSelector" },
      storageClassName: "string",
      volumeAttributesClassName: "string",
      volumeMode: "string",
      volumeName: "string",
    },
  },
  "core.v1.PersistentVolumeClaimStatus": {
    fields: {
      accessModes: { items: "string" },
      allocatedResourceStatuses: { values: "string" },
      allocatedResources: { values: "quantity" },
      capacity: { values: "quantity" },
      conditions: {
        items: { struct: "core.v1.PersistentVolumeClaimCondition", always: true },
        keys: ["type"],
        mergeKey: "type",
      },
      currentVolumeAttributesClassName: "string",
      modifyVolumeStatus: { struct: "core.v1.ModifyVolumeStatus" },
      phase: "string",
    },
  },
  "core.v1.PersistentVolumeClaimTemplate": {
    fields: {
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.PersistentVolumeClaimSpec", always: true },
    },
  },
  "core.v1.PersistentVolumeClaimVolumeSource": { fields: { claimName: "string", readOnly: "boolean" } },
  "core.v1.PersistentVolumeSpec": {
    fields: {
      accessModes: { items: "string" },
      awsElasticBlockStore: { struct: "core.v1.AWSElasticBlockStoreVolumeSource" },
      azureDisk: { struct: "core.v1.AzureDiskVolumeSource" },
      azureFile: { struct: "core.v1.AzureFilePersistentVolumeSource" },
      capacity: { values: "quantity" },
      cephfs: { struct: "core.v1.CephFSPersistentVolumeSource" },
      cinder: { struct: "core.v1.CinderPersistentVolumeSource" },
      claimRef: { struct: "core.v1.ObjectReference" },
      csi: { struct: "core.v1.CSIPersistentVolumeSource" },
      fc: { struct: "core.v1.FCVolumeSource" },
      flexVolume: { struct: "core.v1.FlexPersistentVolumeSource" },
      flocker: { struct: "core.v1.FlockerVolumeSource" },
      gcePersistentDisk: { struct: "core.v1.GCEPersistentDiskVolumeSource" },
      glusterfs: { struct: "core.v1.GlusterfsPersistentVolumeSource" },
      hostPath: { struct: "core.v1.HostPathVolumeSource" },
      iscsi: { struct: "core.v1.ISCSIPersistentVolumeSource" },
      local: { struct: "core.v1.LocalVolumeSource" },
      mountOptions: { items: "string" },
      nfs: { struct: "core.v1.NFSVolumeSource" },
      nodeAffinity: { struct: "core.v1.VolumeNodeAffinity" },
      persistentVolumeReclaimPolicy: "string",
      photonPersistentDisk: { struct: "core.v1.PhotonPersistentDiskVolumeSource" },
      portworxVolume: { struct: "core.v1.PortworxVolumeSource" },
      quobyte: { struct: "core.v1.QuobyteVolumeSource" },
      rbd: { struct: "core.v1.RBDPersistentVolumeSource" },
      scaleIO: { struct: "core.v1.ScaleIOPersistentVolumeSource" },
      storageClassName: "string",
      storageos: { struct: "core.v1.StorageOSPersistentVolumeSource" },
      volumeAttributesClassName: "string",
      volumeMode: "string",
      vsphereVolume: { struct: "core.v1.VsphereVirtualDiskVolumeSource" },
    },
  },
  "core.v1.PersistentVolumeStatus": {
    fields: { lastPhaseTransitionTime: "time", message: "string", phase: "string", reason: "string" },
  },
  "core.v1.PhotonPersistentDiskVolumeSource": { fields: { fsType: "string", pdID: "string" } },
  "core.v1.Pod": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.PodSpec", always: true },
      status: { struct: "core.v1.PodStatus", always: true },
    },
  },
  "core.v1.PodAffinity": {
    fields: {
      preferredDuringSchedulingIgnoredDuringExecution: {
        items: { struct: "core.v1.WeightedPodAffinityTerm", always: true },
      },
      requiredDuringSchedulingIgnoredDuringExecution: { items: { struct: "core.v1.PodAffinityTerm", always: true } },
    },
  },
  "core.v1.PodAffinityTerm": {
    fields: {
      labelSelector: { struct: "meta.v1.LabelSelector" },
      matchLabelKeys: { items: "string" },
      mismatchLabelKeys: { items: "string" },
      namespaceSelector: { struct: "meta.v1.LabelSelector" },
      namespaces: { items: "string" },
      topologyKey: "string",
    },
  },
  "core.v1.PodAntiAffinity": {
    fields: {
      preferredDuringSchedulingIgnoredDuringExecution: {
        items: { struct: "core.v1.WeightedPodAffinityTerm", always: true },
      },
      requiredDuringSchedulingIgnoredDuringExecution: { items: { struct: "core.v1.PodAffinityTerm", always: true } },
    },
  },
  "core.v1.PodCertificateProjection": {
    fields: {
      certificateChainPath: "string",
      credentialBundlePath: "string",
      keyPath: "string",
      keyType: "string",
      maxExpirationSeconds: "int32",
      signerName: "string",
    },
  },
  "core.v1.PodCondition": {
    fields: {
      lastProbeTime: "time",
      lastTransitionTime: "time",
      message: "string",
      observedGeneration: "int64",
      reason: "string",
      status: "string",
      type: "string",
    },
  },
  "core.v1.PodDNSConfig": {
    fields: {
      nameservers: { items: "string" },
      options: { items: { struct: "core.v1.PodDNSConfigOption", always: true } },
      searches: { items: "string" },
    },
  },
  "core.v1.PodDNSConfigOption": { fields: { name: "string", value: "string" } },
  "core.v1.PodExtendedResourceClaimStatus": {
    fields: {
      requestMappings: { items: { struct: "core.v1.ContainerExtendedResourceRequest", always: true } },
      resourceClaimName: "string",
    },
  },
  "core.v1.PodIP": { fields: { ip: "string" } },
  "core.v1.PodOS": { fields: { name: "string" } },
  "core.v1.PodReadinessGate": { fields: { conditionType: "string" } },
  "core.v1.PodResourceClaim": {
    fields: { name: "string", resourceClaimName: "string", resourceClaimTemplateName: "string" },
  },
  "core.v1.PodResourceClaimStatus": { fields: { name: "string", resourceClaimName: "string" } },
  "core.v1.PodSchedulingGate": { fields: { name: "string" } },
  "core.v1.PodSecurityContext": {
    fields: {
      appArmorProfile: { struct: "core.v1.AppArmorProfile" },
      fsGroup: "int64",
      fsGroupChangePolicy: "string",
      runAsGroup: "int64",
      runAsNonRoot: "boolean",
      runAsUser: "int64",
      seLinuxChangePolicy: "string",
      seLinuxOptions: { struct: "core.v1.SELinuxOptions" },
      seccompProfile: { struct: "core.v1.SeccompProfile" },
      supplementalGroups: { items: "int64" },
      supplementalGroupsPolicy: "string",
      sysctls: { items: { struct: "core.v1.Sysctl", always: true } },
      windowsOptions: { struct: "core.v1.WindowsSecurityContextOptions" },
    },
  },
  "core.v1.PodSpec": {
    fields: {
      activeDeadlineSeconds: "int64",
      affinity: { struct: "core.v1.Affinity" },
      automountServiceAccountToken: "boolean",
      containers: { items: { struct: "core.v1.Container", always: true }, keys: ["name"], mergeKey: "name" },
      dnsConfig: { struct: "core.v1.PodDNSConfig" },
      dnsPolicy: "string",
      enableServiceLinks: "boolean",
      ephemeralContainers: {
        items: { struct: "core.v1.EphemeralContainer", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
      hostAliases: { items: { struct: "core.v1.HostAlias", always: true }, keys: ["ip"], mergeKey: "ip" },
      hostIPC: "boolean",
      hostNetwork: "boolean",
      hostPID: "boolean",
      hostUsers: "boolean",
      hostname: "string",
      hostnameOverride: "string",
      imagePullSecrets: {
        items: { struct: "core.v1.LocalObjectReference", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
      initContainers: { items: { struct: "core.v1.Container", always: true }, keys: ["name"], mergeKey: "name" },
      nodeName: "string",
      nodeSelector: { values: "string", atomic: true },
      os: { struct: "core.v1.PodOS" },
      overhead: { values: "quantity" },
      preemptionPolicy: "string",
      priority: "int32",
      priorityClassName: "string",
      readinessGates: { items: { struct: "core.v1.PodReadinessGate", always: true } },
      resourceClaims: { items: { struct: "core.v1.PodResourceClaim", always: true }, keys: ["name"], mergeKey: "name" },
      resources: { struct: "core.v1.ResourceRequirements" },
      restartPolicy: "string",
      runtimeClassName: "string",
      schedulerName: "string",
      schedulingGates: {
        items: { struct: "core.v1.PodSchedulingGate", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
      securityContext: { struct: "core.v1.PodSecurityContext" },
      serviceAccount: "string",
      serviceAccountName: "string",
      setHostnameAsFQDN: "boolean",
      shareProcessNamespace: "boolean",
      subdomain: "string",
      terminationGracePeriodSeconds: "int64",
      tolerations: { items: { struct: "core.v1.Toleration", always: true } },
      topologySpreadConstraints: {
        items: { struct: "core.v1.TopologySpreadConstraint", always: true },
        keys: ["topologyKey", "whenUnsatisfiable"],
        mergeKey: "topologyKey",
      },
      volumes: { items: { struct: "core.v1.Volume", always: true }, keys: ["name"], mergeKey: "name" },
    },
  },
  "core.v1.PodStatus": {
    fields: {
      conditions: { items: { struct: "core.v1.PodCondition", always: true }, keys: ["type"], mergeKey: "type" },
      containerStatuses: { items: { struct: "core.v1.ContainerStatus", always: true } },
      ephemeralContainerStatuses: { items: { struct: "core.v1.ContainerStatus", always: true } },
      extendedResourceClaimStatus: { struct: "core.v1.PodExtendedResourceClaimStatus" },
      hostIP: "string",
      hostIPs: { items: { struct: "core.v1.HostIP", always: true }, mergeKey: "ip" },
      initContainerStatuses: { items: { struct: "core.v1.ContainerStatus", always: true } },
      message: "string",
      nominatedNodeName: "string",
      observedGeneration: "int64",
      phase: "string",
      podIP: "string",
      podIPs: { items: { struct: "core.v1.PodIP", always: true }, keys: ["ip"], mergeKey: "ip" },
      qosClass: "string",
      reason: "string",
      resize: "string",
      resourceClaimStatuses: {
        items: { struct: "core.v1.PodResourceClaimStatus", always: true },
        keys: ["name"],
        mergeKey: "name",
      },
      startTime: "time",
    },
  },
  "core.v1.PodTemplate": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      template: { struct: "core.v1.PodTemplateSpec", always: true },
    },
  },
  "core.v1.PodTemplateSpec": {
    fields: {
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.PodSpec", always: true },
    },
  },
  "core.v1.PortStatus": { fields: { error: "string", port: "int32", protocol: "string" } },
  "core.v1.PortworxVolumeSource": { fields: { fsType: "string", readOnly: "boolean", volumeID: "string" } },
  "core.v1.PreferredSchedulingTerm": {
    fields: { preference: { struct: "core.v1.NodeSelectorTerm", always: true }, weight: "int32" },
  },
  "core.v1.Probe": {
    fields: {
      exec: { struct: "core.v1.ExecAction" },
      failureThreshold: "int32",
      grpc: { struct: "core.v1.GRPCAction" },
      httpGet: { struct: "core.v1.HTTPGetAction" },
      initialDelaySeconds: "int32",
      periodSeconds: "int32",
      successThreshold: "int32",
      tcpSocket: { struct: "core.v1.TCPSocketAction" },
      terminationGracePeriodSeconds: "int64",
      timeoutSeconds: "int32",
    },
  },
  "core.v1.ProjectedVolumeSource": {
    fields: { defaultMode: "int32", sources: { items: { struct: "core.v1.VolumeProjection", always: true } } },
  },
  "core.v1.QuobyteVolumeSource": {
    fields: {
      group: "string",
      readOnly: "boolean",
      registry: "string",
      tenant: "string",
      user: "string",
      volume: "string",
    },
  },
  "core.v1.RBDPersistentVolumeSource": {
    fields: {
      fsType: "string",
      image: "string",
      keyring: "string",
      monitors: { items: "string" },
      pool: "string",
      readOnly: "boolean",
      secretRef: { struct: "core.v1.SecretReference" },
      user: "string",
    },
  },
  "core.v1.RBDVolumeSource": {
    fields: {
      fsType: "string",
      image: "string",
      keyring: "string",
      monitors: { items: "string" },
      pool: "string",
      readOnly: "boolean",
      secretRef: { struct: "core.v1.LocalObjectReference" },
      user: "string",
    },
  },
  "core.v1.ReplicationController": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.ReplicationControllerSpec", always: true },
      status: { struct: "core.v1.ReplicationControllerStatus", always: true },
    },
  },
  "core.v1.ReplicationControllerCondition": {
    fields: { lastTransitionTime: "time", message: "string", reason: "string", status: "string", type: "string" },
  },
  "core.v1.ReplicationControllerSpec": {
    fields: {
      minReadySeconds: "int32",
      replicas: "int32",
      selector: { values: "string", atomic: true },
      template: { struct: "core.v1.PodTemplateSpec" },
    },
  },
  "core.v1.ReplicationControllerStatus": {
    fields: {
      availableReplicas: "int32",
      conditions: {
        items: { struct: "core.v1.ReplicationControllerCondition", always: true },
        keys: ["type"],
        mergeKey: "type",
      },
      fullyLabeledReplicas: "int32",
      observedGeneration: "int64",
      readyReplicas: "int32",
      replicas: "int32",
    },
  },
  "core.v1.ResourceClaim": { fields: { name: "string", request: "string" } },
  "core.v1.ResourceFieldSelector": {
    atomic: true,
    fields: { containerName: "string", divisor: "quantity", resource: "string" },
  },
  "core.v1.ResourceHealth": { fields: { health: "string", resourceID: "string" } },
  "core.v1.ResourceQuota": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.ResourceQuotaSpec", always: true },
      status: { struct: "core.v1.ResourceQuotaStatus", always: true },
    },
  },
  "core.v1.ResourceQuotaSpec": {
    fields: {
      hard: { values: "quantity" },
      scopeSelector: { struct: "core.v1.ScopeSelector" },
      scopes: { items: "string" },
    },
  },
  "core.v1.ResourceQuotaStatus": { fields: { hard: { values: "quantity" }, used: { values: "quantity" } } },
  "core.v1.ResourceRequirements": {
    fields: {
      claims: { items: { struct: "core.v1.ResourceClaim", always: true }, keys: ["name"] },
      limits: { values: "quantity" },
      requests: { values: "quantity" },
    },
  },
  "core.v1.ResourceStatus": {
    fields: {
      name: "string",
      resources: { items: { struct: "core.v1.ResourceHealth", always: true }, keys: ["resourceID"] },
    },
  },
  "core.v1.SELinuxOptions": { fields: { level: "string", role: "string", type: "string", user: "string" } },
  "core.v1.ScaleIOPersistentVolumeSource": {
    fields: {
      fsType: "string",
      gateway: "string",
      protectionDomain: "string",
      readOnly: "boolean",
      secretRef: { struct: "core.v1.SecretReference" },
      sslEnabled: "boolean",
      storageMode: "string",
      storagePool: "string",
      system: "string",
      volumeName: "string",
    },
  },
  "core.v1.ScaleIOVolumeSource": {
    fields: {
      fsType: "string",
      gateway: "string",
      protectionDomain: "string",
      readOnly: "boolean",
      secretRef: { struct: "core.v1.LocalObjectReference" },
      sslEnabled: "boolean",
      storageMode: "string",
      storagePool: "string",
      system: "string",
      volumeName: "string",
    },
  },
  "core.v1.ScopeSelector": {
    atomic: true,
    fields: { matchExpressions: { items: { struct: "core.v1.ScopedResourceSelectorRequirement", always: true } } },
  },
  "core.v1.ScopedResourceSelectorRequirement": {
    fields: { operator: "string", scopeName: "string", values: { items: "string" } },
  },
  "core.v1.SeccompProfile": { fields: { localhostProfile: "string", type: "string" } },
  "core.v1.Secret": {
    fields: {
      apiVersion: "string",
      data: { values: "bytes" },
      immutable: "boolean",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      stringData: { values: "string" },
      type: "string",
    },
  },
  "core.v1.SecretEnvSource": { fields: { name: "string", optional: "boolean" } },
  "core.v1.SecretKeySelector": { atomic: true, fields: { key: "string", name: "string", optional: "boolean" } },
  "core.v1.SecretProjection": {
    fields: { items: { items: { struct: "core.v1.KeyToPath", always: true } }, name: "string", optional: "boolean" },
  },
  "core.v1.SecretReference": { atomic: true, fields: { name: "string", namespace: "string" } },
  "core.v1.SecretVolumeSource": {
    fields: {
      defaultMode: "int32",
      items: { items: { struct: "core.v1.KeyToPath", always: true } },
      optional: "boolean",
      secretName: "string",
    },
  },
  "core.v1.SecurityContext": {
    fields: {
      allowPrivilegeEscalation: "boolean",
      appArmorProfile: { struct: "core.v1.AppArmorProfile" },
      capabilities: { struct: "core.v1.Capabilities" },
      privileged: "boolean",
      procMount: "string",
      readOnlyRootFilesystem: "boolean",
      runAsGroup: "int64",
      runAsNonRoot: "boolean",
      runAsUser: "int64",
      seLinuxOptions: { struct: "core.v1.SELinuxOptions" },
      seccompProfile: { struct: "core.v1.SeccompProfile" },
      windowsOptions: { struct: "core.v1.WindowsSecurityContextOptions" },
    },
  },
  "core.v1.Service": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "core.v1.ServiceSpec", always: true },
      status: { struct: "core.v1.ServiceStatus", always: true },
    },
  },
  "core.v1.ServiceAccount": {
    fields: {
      apiVersion: "string",
      automountServiceAccountToken: "boolean",
      imagePullSecrets: { items: { struct: "core.v1.LocalObjectReference", always: true } },
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      secrets: { items: { struct: "core.v1.ObjectReference", always: true }, keys: ["name"], mergeKey: "name" },
    },
  },
  "core.v1.ServiceAccountTokenProjection": {
    fields: { audience: "string", expirationSeconds: "int64", path: "string" },
  },
  "core.v1.ServicePort": {
    fields: {
      appProtocol: "string",
      name: "string",
      nodePort: "int32",
      port: "int32",
      protocol: "string",
      targetPort: "intOrString",
    },
  },
  "core.v1.ServiceSpec": {
    fields: {
      allocateLoadBalancerNodePorts: "boolean",
      clusterIP: "string",
      clusterIPs: { items: "string" },
      externalIPs: { items: "string" },
      externalName: "string",
      externalTrafficPolicy: "string",
      healthCheckNodePort: "int32",
      internalTrafficPolicy: "string",
      ipFamilies: { items: "string" },
      ipFamilyPolicy: "string",
      loadBalancerClass: "string",
      loadBalancerIP: "string",
      loadBalancerSourceRanges: { items: "string" },
      ports: {
        items: { struct: "core.v1.ServicePort", always: true },
        keys: ["port", "protocol"],
        mergeKey: "port",
        keyDefaults: { protocol: "TCP" },
      },
      publishNotReadyAddresses: "boolean",
      selector: { values: "string", atomic: true },
      sessionAffinity: "string",
      sessionAffinityConfig: { struct: "core.v1.SessionAffinityConfig" },
      trafficDistribution: "string",
      type: "string",
    },
  },
  "core.v1.ServiceStatus": {
    fields: {
      conditions: { items: { struct: "meta.v1.Condition", always: true }, keys: ["type"], mergeKey: "type" },
      loadBalancer: { struct: "core.v1.LoadBalancerStatus", always: true },
    },
  },
  "core.v1.SessionAffinityConfig": { fields: { clientIP: { struct: "core.v1.ClientIPConfig" } } },
  "core.v1.SleepAction": { fields: { seconds: "int64" } },
  "core.v1.StorageOSPersistentVolumeSource": {
    fields: {
      fsType: "string",
      readOnly: "boolean",
      secretRef: { struct: "core.v1.ObjectReference" },
      volumeName: "string",
      volumeNamespace: "string",
    },
  },
  "core.v1.StorageOSVolumeSource": {
    fields: {
      fsType: "string",
      readOnly: "boolean",
      secretRef: { struct: "core.v1.LocalObjectReference" },
      volumeName: "string",
      volumeNamespace: "string",
    },
  },
  "core.v1.Sysctl": { fields: { name: "string", value: "string" } },
  "core.v1.TCPSocketAction": { fields: { host: "string", port: "intOrString" } },
  "core.v1.Taint": { fields: { effect: "string", key: "string", timeAdded: "time", value: "string" } },
  "core.v1.Toleration": {
    fields: { effect: "string", key: "string", operator: "string", tolerationSeconds: "int64", value: "string" },
  },
  "core.v1.TopologySelectorLabelRequirement": { fields: { key: "string", values: { items: "string" } } },
  "core.v1.TopologySelectorTerm": {
    atomic: true,
    fields: { matchLabelExpressions: { items: { struct: "core.v1.TopologySelectorLabelRequirement", always: true } } },
  },
  "core.v1.TopologySpreadConstraint": {
    fields: {
      labelSelector: { struct: "meta.v1.LabelSelector" },
      matchLabelKeys: { items: "string" },
      maxSkew: "int32",
      minDomains: "int32",
      nodeAffinityPolicy: "string",
      nodeTaintsPolicy: "string",
      topologyKey: "string",
      whenUnsatisfiable: "string",
    },
  },
  "core.v1.TypedLocalObjectReference": { atomic: true, fields: { apiGroup: "string", kind: "string", name: "string" } },
  "core.v1.TypedObjectReference": {
    fields: { apiGroup: "string", kind: "string", name: "string", namespace: "string" },
  },
  "core.v1.Volume": {
    fields: {
      awsElasticBlockStore: { struct: "core.v1.AWSElasticBlockStoreVolumeSource" },
      azureDisk: { struct: "core.v1.AzureDiskVolumeSource" },
      azureFile: { struct: "core.v1.AzureFileVolumeSource" },
      cephfs: { struct: "core.v1.CephFSVolumeSource" },
      cinder: { struct: "core.v1.CinderVolumeSource" },
      configMap: { struct: "core.v1.ConfigMapVolumeSource" },
      csi: { struct: "core.v1.CSIVolumeSource" },
      downwardAPI: { struct: "core.v1.DownwardAPIVolumeSource" },
      emptyDir: { struct: "core.v1.EmptyDirVolumeSource" },
      ephemeral: { struct: "core.v1.EphemeralVolumeSource" },
      fc: { struct: "core.v1.FCVolumeSource" },
      flexVolume: { struct: "core.v1.FlexVolumeSource" },
      flocker: { struct: "core.v1.FlockerVolumeSource" },
      gcePersistentDisk: { struct: "core.v1.GCEPersistentDiskVolumeSource" },
      gitRepo: { struct: "core.v1.GitRepoVolumeSource" },
      glusterfs: { struct: "core.v1.GlusterfsVolumeSource" },
      hostPath: { struct: "core.v1.HostPathVolumeSource" },
      image: { struct: "core.v1.ImageVolumeSource" },
      iscsi: { struct: "core.v1.ISCSIVolumeSource" },
      name: "string",
      nfs: { struct: "core.v1.NFSVolumeSource" },
      persistentVolumeClaim: { struct: "core.v1.PersistentVolumeClaimVolumeSource" },
      photonPersistentDisk: { struct: "core.v1.PhotonPersistentDiskVolumeSource" },
      portworxVolume: { struct: "core.v1.PortworxVolumeSource" },
      projected: { struct: "core.v1.ProjectedVolumeSource" },
      quobyte: { struct: "core.v1.QuobyteVolumeSource" },
      rbd: { struct: "core.v1.RBDVolumeSource" },
      scaleIO: { struct: "core.v1.ScaleIOVolumeSource" },
      secret: { struct: "core.v1.SecretVolumeSource" },
      storageos: { struct: "core.v1.StorageOSVolumeSource" },
      vsphereVolume: { struct: "core.v1.VsphereVirtualDiskVolumeSource" },
    },
  },
  "core.v1.VolumeDevice": { fields: { devicePath: "string", name: "string" } },
  "core.v1.VolumeMount": {
    fields: {
      mountPath: "string",
      mountPropagation: "string",
      name: "string",
      readOnly: "boolean",
      recursiveReadOnly: "string",
      subPath: "string",
      subPathExpr: "string",
    },
  },
  "core.v1.VolumeMountStatus": {
    fields: { mountPath: "string", name: "string", readOnly: "boolean", recursiveReadOnly: "string" },
  },
  "core.v1.VolumeNodeAffinity": { fields: { required: { struct: "core.v1.NodeSelector" } } },
  "core.v1.VolumeProjection": {
    fields: {
      clusterTrustBundle: { struct: "core.v1.ClusterTrustBundleProjection" },
      configMap: { struct: "core.v1.ConfigMapProjection" },
      downwardAPI: { struct: "core.v1.DownwardAPIProjection" },
      podCertificate: { struct: "core.v1.PodCertificateProjection" },
      secret: { struct: "core.v1.SecretProjection" },
      serviceAccountToken: { struct: "core.v1.ServiceAccountTokenProjection" },
    },
  },
  "core.v1.VolumeResourceRequirements": {
    fields: { limits: { values: "quantity" }, requests: { values: "quantity" } },
  },
  "core.v1.VsphereVirtualDiskVolumeSource": {
    fields: { fsType: "string", storagePolicyID: "string", storagePolicyName: "string", volumePath: "string" },
  },
  "core.v1.WeightedPodAffinityTerm": {
    fields: { podAffinityTerm: { struct: "core.v1.PodAffinityTerm", always: true }, weight: "int32" },
  },
  "core.v1.WindowsSecurityContextOptions": {
    fields: {
      gmsaCredentialSpec: "string",
      gmsaCredentialSpecName: "string",
      hostProcess: "boolean",
      runAsUserName: "string",
    },
  },
  "discovery.v1.Endpoint": {
    fields: {
      addresses: { items: "string", keys: "set" },
      conditions: { struct: "discovery.v1.EndpointConditions", always: true },
      deprecatedTopology: { values: "string" },
      hints: { struct: "discovery.v1.EndpointHints" },
      hostname: "string",
      nodeName: "string",
      targetRef: { struct: "core.v1.ObjectReference" },
      zone: "string",
    },
  },
  "discovery.v1.EndpointConditions": { fields: { ready: "boolean", serving: "boolean", terminating: "boolean" } },
  "discovery.v1.EndpointHints": {
    fields: {
      forNodes: { items: { struct: "discovery.v1.ForNode", always: true } },
      forZones: { items: { struct: "discovery.v1.ForZone", always: true } },
    },
  },
  "discovery.v1.EndpointPort": {
    atomic: true,
    fields: { appProtocol: "string", name: "string", port: "int32", protocol: "string" },
  },
  "discovery.v1.EndpointSlice": {
    fields: {
      addressType: "string",
      apiVersion: "string",
      endpoints: { items: { struct: "discovery.v1.Endpoint", always: true } },
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      ports: { items: { struct: "discovery.v1.EndpointPort", always: true } },
    },
  },
  "discovery.v1.ForNode": { fields: { name: "string" } },
  "discovery.v1.ForZone": { fields: { name: "string" } },
  "events.v1.Event": {
    fields: {
      action: "string",
      apiVersion: "string",
      deprecatedCount: "int32",
      deprecatedFirstTimestamp: "time",
      deprecatedLastTimestamp: "time",
      deprecatedSource: { struct: "core.v1.EventSource", always: true },
      eventTime: "microTime",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      note: "string",
      reason: "string",
      regarding: { struct: "core.v1.ObjectReference", always: true },
      related: { struct: "core.v1.ObjectReference" },
      reportingController: "string",
      reportingInstance: "string",
      series: { struct: "events.v1.EventSeries" },
      type: "string",
    },
  },
  "events.v1.EventSeries": { fields: { count: "int32", lastObservedTime: "microTime" } },
  "flowcontrol.v1.ExemptPriorityLevelConfiguration": {
    fields: { lendablePercent: "int32", nominalConcurrencyShares: "int32" },
  },
  "flowcontrol.v1.FlowDistinguisherMethod": { fields: { type: "string" } },
  "flowcontrol.v1.FlowSchema": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "flowcontrol.v1.FlowSchemaSpec", always: true },
      status: { struct: "flowcontrol.v1.FlowSchemaStatus", always: true },
    },
  },
  "flowcontrol.v1.FlowSchemaCondition": {
    fields: { lastTransitionTime: "time", message: "string", reason: "string", status: "string", type: "string" },
  },
  "flowcontrol.v1.FlowSchemaSpec": {
    fields: {
      distinguisherMethod: { struct: "flowcontrol.v1.FlowDistinguisherMethod" },
      matchingPrecedence: "int32",
      priorityLevelConfiguration: { struct: "flowcontrol.v1.PriorityLevelConfigurationReference", always: true },
      rules: { items: { struct: "flowcontrol.v1.PolicyRulesWithSubjects", always: true } },
    },
  },
  "flowcontrol.v1.FlowSchemaStatus": {
    fields: {
      conditions: {
        items: { struct: "flowcontrol.v1.FlowSchemaCondition", always: true },
        keys: ["type"],
        mergeKey: "type",
      },
    },
  },
  "flowcontrol.v1.GroupSubject": { fields: { name: "string" } },
  "flowcontrol.v1.LimitResponse": {
    fields: { queuing: { struct: "flowcontrol.v1.QueuingConfiguration" }, type: "string" },
  },
  "flowcontrol.v1.LimitedPriorityLevelConfiguration": {
    fields: {
      borrowingLimitPercent: "int32",
      lendablePercent: "int32",
      limitResponse: { struct: "flowcontrol.v1.LimitResponse", always: true },
      nominalConcurrencyShares: "int32",
    },
  },
  "flowcontrol.v1.NonResourcePolicyRule": {
    fields: { nonResourceURLs: { items: "string", keys: "set" }, verbs: { items: "string", keys: "set" } },
  },
  "flowcontrol.v1.PolicyRulesWithSubjects": {
    fields: {
      nonResourceRules: { items: { struct: "flowcontrol.v1.NonResourcePolicyRule", always: true } },
      resourceRules: { items: { struct: "flowcontrol.v1.ResourcePolicyRule", always: true } },
      subjects: { items: { struct: "flowcontrol.v1.Subject", always: true } },
    },
  },
  "flowcontrol.v1.PriorityLevelConfiguration": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "flowcontrol.v1.PriorityLevelConfigurationSpec", always: true },
      status: { struct: "flowcontrol.v1.PriorityLevelConfigurationStatus", always: true },
    },
  },
  "flowcontrol.v1.PriorityLevelConfigurationCondition": {
    fields: { lastTransitionTime: "time", message: "string", reason: "string", status: "string", type: "string" },
  },
  "flowcontrol.v1.PriorityLevelConfigurationReference": { fields: { name: "string" } },
  "flowcontrol.v1.PriorityLevelConfigurationSpec": {
    fields: {
      exempt: { struct: "flowcontrol.v1.ExemptPriorityLevelConfiguration" },
      limited: { struct: "flowcontrol.v1.LimitedPriorityLevelConfiguration" },
      type: "string",
    },
  },
  "flowcontrol.v1.PriorityLevelConfigurationStatus": {
    fields: {
      conditions: {
        items: { struct: "flowcontrol.v1.PriorityLevelConfigurationCondition", always: true },
        keys: ["type"],
        mergeKey: "type",
      },
    },
  },
  "flowcontrol.v1.QueuingConfiguration": { fields: { handSize: "int32", queueLengthLimit: "int32", queues: "int32" } },
  "flowcontrol.v1.ResourcePolicyRule": {
    fields: {
      apiGroups: { items: "string", keys: "set" },
      clusterScope: "boolean",
      namespaces: { items: "string", keys: "set" },
      resources: { items: "string", keys: "set" },
      verbs: { items: "string", keys: "set" },
    },
  },
  "flowcontrol.v1.ServiceAccountSubject": { fields: { name: "string", namespace: "string" } },
  "flowcontrol.v1.Subject": {
    fields: {
      group: { struct: "flowcontrol.v1.GroupSubject" },
      kind: "string",
      serviceAccount: { struct: "flowcontrol.v1.ServiceAccountSubject" },
      user: { struct: "flowcontrol.v1.UserSubject" },
    },
  },
  "flowcontrol.v1.UserSubject": { fields: { name: "string" } },
  "meta.v1.Condition": {
    fields: {
      lastTransitionTime: "time",
      message: "string",
      observedGeneration: "int64",
      reason: "string",
      status: "string",
      type: "string",
    },
  },
  "meta.v1.DeleteOptions": {
    fields: {
      apiVersion: "string",
      dryRun: { items: "string" },
      gracePeriodSeconds: "int64",
      ignoreStoreReadErrorWithClusterBreakingPotential: "boolean",
      kind: "string",
      orphanDependents: "boolean",
      preconditions: { struct: "meta.v1.Preconditions" },
      propagationPolicy: "string",
    },
  },
  "meta.v1.FieldSelectorRequirement": { fields: { key: "string", operator: "string", values: { items: "string" } } },
  "meta.v1.LabelSelector": {
    atomic: true,
    fields: {
      matchExpressions: { items: { struct: "meta.v1.LabelSelectorRequirement", always: true } },
      matchLabels: { values: "string" },
    },
  },
  "meta.v1.LabelSelectorRequirement": { fields: { key: "string", operator: "string", values: { items: "string" } } },
  "meta.v1.ManagedFieldsEntry": {
    fields: {
      apiVersion: "string",
      fieldsType: "string",
      fieldsV1: "any",
      manager: "string",
      operation: "string",
      subresource: "string",
      time: "time",
    },
  },
  "meta.v1.ObjectMeta": {
    fields: {
      annotations: { values: "string" },
      creationTimestamp: "time",
      deletionGracePeriodSeconds: "int64",
      deletionTimestamp: "time",
      finalizers: { items: "string", keys: "set", mergeKey: "" },
      generateName: "string",
      generation: "int64",
      labels: { values: "string" },
      managedFields: { items: { struct: "meta.v1.ManagedFieldsEntry", always: true } },
      name: "string",
      namespace: "string",
      ownerReferences: { items: { struct: "meta.v1.OwnerReference", always: true }, keys: ["uid"], mergeKey: "uid" },
      resourceVersion: "string",
      selfLink: "string",
      uid: "string",
    },
  },
  "meta.v1.OwnerReference": {
    atomic: true,
    fields: {
      apiVersion: "string",
      blockOwnerDeletion: "boolean",
      controller: "boolean",
      kind: "string",
      name: "string",
      uid: "string",
    },
  },
  "meta.v1.Preconditions": { fields: { resourceVersion: "string", uid: "string" } },
  "networking.v1.HTTPIngressPath": {
    fields: { backend: { struct: "networking.v1.IngressBackend", always: true }, path: "string", pathType: "string" },
  },
  "networking.v1.HTTPIngressRuleValue": {
    fields: { paths: { items: { struct: "networking.v1.HTTPIngressPath", always: true } } },
  },
  "networking.v1.IPAddress": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "networking.v1.IPAddressSpec", always: true },
    },
  },
  "networking.v1.IPAddressSpec": { fields: { parentRef: { struct: "networking.v1.ParentReference" } } },
  "networking.v1.IPBlock": { fields: { cidr: "string", except: { items: "string" } } },
  "networking.v1.Ingress": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "networking.v1.IngressSpec", always: true },
      status: { struct: "networking.v1.IngressStatus", always: true },
    },
  },
  "networking.v1.IngressBackend": {
    fields: {
      resource: { struct: "core.v1.TypedLocalObjectReference" },
      service: { struct: "networking.v1.IngressServiceBackend" },
    },
  },
  "networking.v1.IngressClass": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "networking.v1.IngressClassSpec", always: true },
    },
  },
  "networking.v1.IngressClassParametersReference": {
    fields: { apiGroup: "string", kind: "string", name: "string", namespace: "string", scope: "string" },
  },
  "networking.v1.IngressClassSpec": {
    fields: { controller: "string", parameters: { struct: "networking.v1.IngressClassParametersReference" } },
  },
  "networking.v1.IngressLoadBalancerIngress": {
    fields: {
      hostname: "string",
      ip: "string",
      ports: { items: { struct: "networking.v1.IngressPortStatus", always: true } },
    },
  },
  "networking.v1.IngressLoadBalancerStatus": {
    fields: { ingress: { items: { struct: "networking.v1.IngressLoadBalancerIngress", always: true } } },
  },
  "networking.v1.IngressPortStatus": { fields: { error: "string", port: "int32", protocol: "string" } },
  "networking.v1.IngressRule": { fields: { host: "string", http: { struct: "networking.v1.HTTPIngressRuleValue" } } },
  "networking.v1.IngressServiceBackend": {
    fields: { name: "string", port: { struct: "networking.v1.ServiceBackendPort", always: true } },
  },
  "networking.v1.IngressSpec": {
    fields: {
      defaultBackend: { struct: "networking.v1.IngressBackend" },
      ingressClassName: "string",
      rules: { items: { struct: "networking.v1.IngressRule", always: true } },
      tls: { items: { struct: "networking.v1.IngressTLS", always: true } },
    },
  },
  "networking.v1.IngressStatus": {
    fields: { loadBalancer: { struct: "networking.v1.IngressLoadBalancerStatus", always: true } },
  },
  "networking.v1.IngressTLS": { fields: { hosts: { items: "string" }, secretName: "string" } },
  "networking.v1.NetworkPolicy": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "networking.v1.NetworkPolicySpec", always: true },
    },
  },
  "networking.v1.NetworkPolicyEgressRule": {
    fields: {
      ports: { items: { struct: "networking.v1.NetworkPolicyPort", always: true } },
      to: { items: { struct: "networking.v1.NetworkPolicyPeer", always: true } },
    },
  },
  "networking.v1.NetworkPolicyIngressRule": {
    fields: {
      from: { items: { struct: "networking.v1.NetworkPolicyPeer", always: true } },
      ports: { items: { struct: "networking.v1.NetworkPolicyPort", always: true } },
    },
  },
  "networking.v1.NetworkPolicyPeer": {
    fields: {
      ipBlock: { struct: "networking.v1.IPBlock" },
      namespaceSelector: { struct: "meta.v1.LabelSelector" },
      podSelector: { struct: "meta.v1.LabelSelector" },
    },
  },
  "networking.v1.NetworkPolicyPort": { fields: { endPort: "int32", port: "intOrString", protocol: "string" } },
  "networking.v1.NetworkPolicySpec": {
    fields: {
      egress: { items: { struct: "networking.v1.NetworkPolicyEgressRule", always: true } },
      ingress: { items: { struct: "networking.v1.NetworkPolicyIngressRule", always: true } },
      podSelector: { struct: "meta.v1.LabelSelector", always: true },
      policyTypes: { items: "string" },
    },
  },
  "networking.v1.ParentReference": {
    fields: { group: "string", name: "string", namespace: "string", resource: "string" },
  },
  "networking.v1.ServiceBackendPort": { atomic: true, fields: { name: "string", number: "int32" } },
  "networking.v1.ServiceCIDR": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "networking.v1.ServiceCIDRSpec", always: true },
      status: { struct: "networking.v1.ServiceCIDRStatus", always: true },
    },
  },
  "networking.v1.ServiceCIDRSpec": { fields: { cidrs: { items: "string" } } },
  "networking.v1.ServiceCIDRStatus": {
    fields: { conditions: { items: { struct: "meta.v1.Condition", always: true }, keys: ["type"], mergeKey: "type" } },
  },
  "node.v1.Overhead": { fields: { podFixed: { values: "quantity" } } },
  "node.v1.RuntimeClass": {
    fields: {
      apiVersion: "string",
      handler: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      overhead: { struct: "node.v1.Overhead" },
      scheduling: { struct: "node.v1.Scheduling" },
    },
  },
  "node.v1.Scheduling": {
    fields: {
      nodeSelector: { values: "string", atomic: true },
      tolerations: { items: { struct: "core.v1.Toleration", always: true } },
    },
  },
  "policy.v1.Eviction": {
    fields: {
      apiVersion: "string",
      deleteOptions: { struct: "meta.v1.DeleteOptions" },
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
    },
  },
  "policy.v1.PodDisruptionBudget": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "policy.v1.PodDisruptionBudgetSpec", always: true },
      status: { struct: "policy.v1.PodDisruptionBudgetStatus", always: true },
    },
  },
  "policy.v1.PodDisruptionBudgetSpec": {
    fields: {
      maxUnavailable: "intOrString",
      minAvailable: "intOrString",
      selector: { struct: "meta.v1.LabelSelector" },
      unhealthyPodEvictionPolicy: "string",
    },
  },
  "policy.v1.PodDisruptionBudgetStatus": {
    fields: {
      conditions: { items: { struct: "meta.v1.Condition", always: true }, keys: ["type"], mergeKey: "type" },
      currentHealthy: "int32",
      desiredHealthy: "int32",
      disruptedPods: { values: "time" },
      disruptionsAllowed: "int32",
      expectedPods: "int32",
      observedGeneration: "int64",
    },
  },
  "rbac.v1.AggregationRule": {
    fields: { clusterRoleSelectors: { items: { struct: "meta.v1.LabelSelector", always: true } } },
  },
  "rbac.v1.ClusterRole": {
    fields: {
      aggregationRule: { struct: "rbac.v1.AggregationRule" },
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      rules: { items: { struct: "rbac.v1.PolicyRule", always: true } },
    },
  },
  "rbac.v1.ClusterRoleBinding": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      roleRef: { struct: "rbac.v1.RoleRef", always: true },
      subjects: { items: { struct: "rbac.v1.Subject", always: true } },
    },
  },
  "rbac.v1.PolicyRule": {
    fields: {
      apiGroups: { items: "string" },
      nonResourceURLs: { items: "string" },
      resourceNames: { items: "string" },
      resources: { items: "string" },
      verbs: { items: "string" },
    },
  },
  "rbac.v1.Role": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      rules: { items: { struct: "rbac.v1.PolicyRule", always: true } },
    },
  },
  "rbac.v1.RoleBinding": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      roleRef: { struct: "rbac.v1.RoleRef", always: true },
      subjects: { items: { struct: "rbac.v1.Subject", always: true } },
    },
  },
  "rbac.v1.RoleRef": { atomic: true, fields: { apiGroup: "string", kind: "string", name: "string" } },
  "rbac.v1.Subject": {
    atomic: true,
    fields: { apiGroup: "string", kind: "string", name: "string", namespace: "string" },
  },
  "resource.v1.AllocatedDeviceStatus": {
    fields: {
      conditions: { items: { struct: "meta.v1.Condition", always: true }, keys: ["type"] },
      data: "any",
      device: "string",
      driver: "string",
      networkData: { struct: "resource.v1.NetworkDeviceData" },
      pool: "string",
      shareID: "string",
    },
  },
  "resource.v1.AllocationResult": {
    fields: {
      allocationTimestamp: "time",
      devices: { struct: "resource.v1.DeviceAllocationResult", always: true },
      nodeSelector: { struct: "core.v1.NodeSelector" },
    },
  },
  "resource.v1.CELDeviceSelector": { fields: { expression: "string" } },
  "resource.v1.CapacityRequestPolicy": {
    fields: {
      default: "quantity",
      validRange: { struct: "resource.v1.CapacityRequestPolicyRange" },
      validValues: { items: "quantity" },
    },
  },
  "resource.v1.CapacityRequestPolicyRange": { fields: { max: "quantity", min: "quantity", step: "quantity" } },
  "resource.v1.CapacityRequirements": { fields: { requests: { values: "quantity" } } },
  "resource.v1.Counter": { fields: { value: "quantity" } },
  "resource.v1.CounterSet": {
    fields: { counters: { values: { struct: "resource.v1.Counter", always: true } }, name: "string" },
  },
  "resource.v1.Device": {
    fields: {
      allNodes: "boolean",
      allowMultipleAllocations: "boolean",
      attributes: { values: { struct: "resource.v1.DeviceAttribute", always: true } },
      bindingConditions: { items: "string" },
      bindingFailureConditions: { items: "string" },
      bindsToNode: "boolean",
      capacity: { values: { struct: "resource.v1.DeviceCapacity", always: true } },
      consumesCounters: { items: { struct: "resource.v1.DeviceCounterConsumption", always: true } },
      name: "string",
      nodeName: "string",
      nodeSelector: { struct: "core.v1.NodeSelector" },
      taints: { items: { struct: "resource.v1.DeviceTaint", always: true } },
    },
  },
  "resource.v1.DeviceAllocationConfiguration": {
    fields: {
      opaque: { struct: "resource.v1.OpaqueDeviceConfiguration" },
      requests: { items: "string" },
      source: "string",
    },
  },
  "resource.v1.DeviceAllocationResult": {
    fields: {
      config: { items: { struct: "resource.v1.DeviceAllocationConfiguration", always: true } },
      results: { items: { struct: "resource.v1.DeviceRequestAllocationResult", always: true } },
    },
  },
  "resource.v1.DeviceAttribute": { fields: { bool: "boolean", int: "int64", string: "string", version: "string" } },
  "resource.v1.DeviceCapacity": {
    fields: { requestPolicy: { struct: "resource.v1.CapacityRequestPolicy" }, value: "quantity" },
  },
  "resource.v1.DeviceClaim": {
    fields: {
      config: { items: { struct: "resource.v1.DeviceClaimConfiguration", always: true } },
      constraints: { items: { struct: "resource.v1.DeviceConstraint", always: true } },
      requests: { items: { struct: "resource.v1.DeviceRequest", always: true } },
    },
  },
  "resource.v1.DeviceClaimConfiguration": {
    fields: { opaque: { struct: "resource.v1.OpaqueDeviceConfiguration" }, requests: { items: "string" } },
  },
  "resource.v1.DeviceClass": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "resource.v1.DeviceClassSpec", always: true },
    },
  },
  "resource.v1.DeviceClassConfiguration": { fields: { opaque: { struct: "resource.v1.OpaqueDeviceConfiguration" } } },
  "resource.v1.DeviceClassSpec": {
    fields: {
      config: { items: { struct: "resource.v1.DeviceClassConfiguration", always: true } },
      extendedResourceName: "string",
      selectors: { items: { struct: "resource.v1.DeviceSelector", always: true } },
    },
  },
  "resource.v1.DeviceConstraint": {
    fields: { distinctAttribute: "string", matchAttribute: "string", requests: { items: "string" } },
  },
  "resource.v1.DeviceCounterConsumption": {
    fields: { counterSet: "string", counters: { values: { struct: "resource.v1.Counter", always: true } } },
  },
  "resource.v1.DeviceRequest": {
    fields: {
      exactly: { struct: "resource.v1.ExactDeviceRequest" },
      firstAvailable: { items: { struct: "resource.v1.DeviceSubRequest", always: true } },
      name: "string",
    },
  },
  "resource.v1.DeviceRequestAllocationResult": {
    fields: {
      adminAccess: "boolean",
      bindingConditions: { items: "string" },
      bindingFailureConditions: { items: "string" },
      consumedCapacity: { values: "quantity" },
      device: "string",
      driver: "string",
      pool: "string",
      request: "string",
      shareID: "string",
      tolerations: { items: { struct: "resource.v1.DeviceToleration", always: true } },
    },
  },
  "resource.v1.DeviceSelector": { fields: { cel: { struct: "resource.v1.CELDeviceSelector" } } },
  "resource.v1.DeviceSubRequest": {
    fields: {
      allocationMode: "string",
      capacity: { struct: "resource.v1.CapacityRequirements" },
      count: "int64",
      deviceClassName: "string",
      name: "string",
      selectors: { items: { struct: "resource.v1.DeviceSelector", always: true } },
      tolerations: { items: { struct: "resource.v1.DeviceToleration", always: true } },
    },
  },
  "resource.v1.DeviceTaint": { fields: { effect: "string", key: "string", timeAdded: "time", value: "string" } },
  "resource.v1.DeviceToleration": {
    fields: { effect: "string", key: "string", operator: "string", tolerationSeconds: "int64", value: "string" },
  },
  "resource.v1.ExactDeviceRequest": {
    fields: {
      adminAccess: "boolean",
      allocationMode: "string",
      capacity: { struct: "resource.v1.CapacityRequirements" },
      count: "int64",
      deviceClassName: "string",
      selectors: { items: { struct: "resource.v1.DeviceSelector", always: true } },
      tolerations: { items: { struct: "resource.v1.DeviceToleration", always: true } },
    },
  },
  "resource.v1.NetworkDeviceData": {
    fields: { hardwareAddress: "string", interfaceName: "string", ips: { items: "string" } },
  },
  "resource.v1.OpaqueDeviceConfiguration": { fields: { driver: "string", parameters: "any" } },
  "resource.v1.ResourceClaim": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "resource.v1.ResourceClaimSpec", always: true },
      status: { struct: "resource.v1.ResourceClaimStatus", always: true },
    },
  },
  "resource.v1.ResourceClaimConsumerReference": {
    fields: { apiGroup: "string", name: "string", resource: "string", uid: "string" },
  },
  "resource.v1.ResourceClaimSpec": { fields: { devices: { struct: "resource.v1.DeviceClaim", always: true } } },
  "resource.v1.ResourceClaimStatus": {
    fields: {
      allocation: { struct: "resource.v1.AllocationResult" },
      devices: {
        items: { struct: "resource.v1.AllocatedDeviceStatus", always: true },
        keys: ["driver", "device", "pool", "shareID"],
      },
      reservedFor: {
        items: { struct: "resource.v1.ResourceClaimConsumerReference", always: true },
        keys: ["uid"],
        mergeKey: "uid",
      },
    },
  },
  "resource.v1.ResourceClaimTemplate": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "resource.v1.ResourceClaimTemplateSpec", always: true },
    },
  },
  "resource.v1.ResourceClaimTemplateSpec": {
    fields: {
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "resource.v1.ResourceClaimSpec", always: true },
    },
  },
  "resource.v1.ResourcePool": { fields: { generation: "int64", name: "string", resourceSliceCount: "int64" } },
  "resource.v1.ResourceSlice": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "resource.v1.ResourceSliceSpec", always: true },
    },
  },
  "resource.v1.ResourceSliceSpec": {
    fields: {
      allNodes: "boolean",
      devices: { items: { struct: "resource.v1.Device", always: true } },
      driver: "string",
      nodeName: "string",
      nodeSelector: { struct: "core.v1.NodeSelector" },
      perDeviceNodeSelection: "boolean",
      pool: { struct: "resource.v1.ResourcePool", always: true },
      sharedCounters: { items: { struct: "resource.v1.CounterSet", always: true } },
    },
  },
  "scheduling.v1.PriorityClass": {
    fields: {
      apiVersion: "string",
      description: "string",
      globalDefault: "boolean",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      preemptionPolicy: "string",
      value: "int32",
    },
  },
  "storage.v1.CSIDriver": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "storage.v1.CSIDriverSpec", always: true },
    },
  },
  "storage.v1.CSIDriverSpec": {
    fields: {
      attachRequired: "boolean",
      fsGroupPolicy: "string",
      nodeAllocatableUpdatePeriodSeconds: "int64",
      podInfoOnMount: "boolean",
      requiresRepublish: "boolean",
      seLinuxMount: "boolean",
      storageCapacity: "boolean",
      tokenRequests: { items: { struct: "storage.v1.TokenRequest", always: true } },
      volumeLifecycleModes: { items: "string", keys: "set" },
    },
  },
  "storage.v1.CSINode": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "storage.v1.CSINodeSpec", always: true },
    },
  },
  "storage.v1.CSINodeDriver": {
    fields: {
      allocatable: { struct: "storage.v1.VolumeNodeResources" },
      name: "string",
      nodeID: "string",
      topologyKeys: { items: "string" },
    },
  },
  "storage.v1.CSINodeSpec": {
    fields: {
      drivers: { items: { struct: "storage.v1.CSINodeDriver", always: true }, keys: ["name"], mergeKey: "name" },
    },
  },
  "storage.v1.CSIStorageCapacity": {
    fields: {
      apiVersion: "string",
      capacity: "quantity",
      kind: "string",
      maximumVolumeSize: "quantity",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      nodeTopology: { struct: "meta.v1.LabelSelector" },
      storageClassName: "string",
    },
  },
  "storage.v1.StorageClass": {
    fields: {
      allowVolumeExpansion: "boolean",
      allowedTopologies: { items: { struct: "core.v1.TopologySelectorTerm", always: true } },
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      mountOptions: { items: "string" },
      parameters: { values: "string" },
      provisioner: "string",
      reclaimPolicy: "string",
      volumeBindingMode: "string",
    },
  },
  "storage.v1.TokenRequest": { fields: { audience: "string", expirationSeconds: "int64" } },
  "storage.v1.VolumeAttachment": {
    fields: {
      apiVersion: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      spec: { struct: "storage.v1.VolumeAttachmentSpec", always: true },
      status: { struct: "storage.v1.VolumeAttachmentStatus", always: true },
    },
  },
  "storage.v1.VolumeAttachmentSource": {
    fields: { inlineVolumeSpec: { struct: "core.v1.PersistentVolumeSpec" }, persistentVolumeName: "string" },
  },
  "storage.v1.VolumeAttachmentSpec": {
    fields: {
      attacher: "string",
      nodeName: "string",
      source: { struct: "storage.v1.VolumeAttachmentSource", always: true },
    },
  },
  "storage.v1.VolumeAttachmentStatus": {
    fields: {
      attachError: { struct: "storage.v1.VolumeError" },
      attached: "boolean",
      attachmentMetadata: { values: "string" },
      detachError: { struct: "storage.v1.VolumeError" },
    },
  },
  "storage.v1.VolumeAttributesClass": {
    fields: {
      apiVersion: "string",
      driverName: "string",
      kind: "string",
      metadata: { struct: "meta.v1.ObjectMeta", always: true },
      parameters: { values: "string" },
    },
  },
  "storage.v1.VolumeError": { fields: { errorCode: "int32", message: "string", time: "time" } },
  "storage.v1.VolumeNodeResources": { fields: { count: "int32" } },
}
