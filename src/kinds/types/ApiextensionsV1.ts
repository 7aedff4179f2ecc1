// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceColumnDefinition` */
export interface CustomResourceColumnDefinition {
  description?: string | undefined
  format?: string | undefined
  jsonPath: string
  name: string
  priority?: number | undefined
  type: string
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceConversion` */
export interface CustomResourceConversion {
  strategy: string
  webhook?: WebhookConversion | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinition` */
export interface CustomResourceDefinition {
  apiVersion?: "apiextensions.k8s.io/v1" | undefined
  kind?: "CustomResourceDefinition" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: CustomResourceDefinitionSpec
  status?: CustomResourceDefinitionStatus | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinitionCondition` */
export interface CustomResourceDefinitionCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinitionNames` */
export interface CustomResourceDefinitionNames {
  categories?: ReadonlyArray<string> | undefined
  kind: string
  listKind?: string | undefined
  plural: string
  shortNames?: ReadonlyArray<string> | undefined
  singular?: string | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinitionSpec` */
export interface CustomResourceDefinitionSpec {
  conversion?: CustomResourceConversion | undefined
  group: string
  names: CustomResourceDefinitionNames
  preserveUnknownFields?: boolean | undefined
  scope: string
  versions: ReadonlyArray<CustomResourceDefinitionVersion>
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinitionStatus` */
export interface CustomResourceDefinitionStatus {
  acceptedNames?: CustomResourceDefinitionNames | undefined
  conditions?: ReadonlyArray<CustomResourceDefinitionCondition> | null | undefined
  storedVersions?: ReadonlyArray<string> | null | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinitionVersion` */
export interface CustomResourceDefinitionVersion {
  additionalPrinterColumns?: ReadonlyArray<CustomResourceColumnDefinition> | undefined
  deprecated?: boolean | undefined
  deprecationWarning?: string | undefined
  name: string
  schema?: CustomResourceValidation | undefined
  selectableFields?: ReadonlyArray<SelectableField> | undefined
  served: boolean
  storage: boolean
  subresources?: CustomResourceSubresources | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceSubresourceScale` */
export interface CustomResourceSubresourceScale {
  labelSelectorPath?: string | undefined
  specReplicasPath: string
  statusReplicasPath: string
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceSubresourceStatus` */
export interface CustomResourceSubresourceStatus {}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceSubresources` */
export interface CustomResourceSubresources {
  scale?: CustomResourceSubresourceScale | undefined
  status?: CustomResourceSubresourceStatus | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceValidation` */
export interface CustomResourceValidation {
  openAPIV3Schema?: JSONSchemaProps | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.ExternalDocumentation` */
export interface ExternalDocumentation {
  description?: string | undefined
  url?: string | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSON` */
export interface JSON {}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps` */
export interface JSONSchemaProps {
  $ref?: string | undefined
  $schema?: string | undefined
  additionalItems?: JSONSchemaPropsOrBool | undefined
  additionalProperties?: JSONSchemaPropsOrBool | undefined
  allOf?: ReadonlyArray<JSONSchemaProps> | undefined
  anyOf?: ReadonlyArray<JSONSchemaProps> | undefined
  default?: JSON | undefined
  definitions?: { [k: string]: JSONSchemaProps } | undefined
  dependencies?: { [k: string]: JSONSchemaPropsOrStringArray } | undefined
  description?: string | undefined
  enum?: ReadonlyArray<JSON> | undefined
  example?: JSON | undefined
  exclusiveMaximum?: boolean | undefined
  exclusiveMinimum?: boolean | undefined
  externalDocs?: ExternalDocumentation | undefined
  format?: string | undefined
  id?: string | undefined
  items?: JSONSchemaPropsOrArray | undefined
  maxItems?: number | undefined
  maxLength?: number | undefined
  maxProperties?: number | undefined
  maximum?: number | undefined
  minItems?: number | undefined
  minLength?: number | undefined
  minProperties?: number | undefined
  minimum?: number | undefined
  multipleOf?: number | undefined
  not?: JSONSchemaProps | undefined
  nullable?: boolean | undefined
  oneOf?: ReadonlyArray<JSONSchemaProps> | undefined
  pattern?: string | undefined
  patternProperties?: { [k: string]: JSONSchemaProps } | undefined
  properties?: { [k: string]: JSONSchemaProps } | undefined
  required?: ReadonlyArray<string> | undefined
  title?: string | undefined
  type?: string | undefined
  uniqueItems?: boolean | undefined
  "x-kubernetes-embedded-resource"?: boolean | undefined
  "x-kubernetes-int-or-string"?: boolean | undefined
  "x-kubernetes-list-map-keys"?: ReadonlyArray<string> | undefined
  "x-kubernetes-list-type"?: string | undefined
  "x-kubernetes-map-type"?: string | undefined
  "x-kubernetes-preserve-unknown-fields"?: boolean | undefined
  "x-kubernetes-validations"?: ReadonlyArray<ValidationRule> | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaPropsOrArray` */
export type JSONSchemaPropsOrArray = JSONSchemaProps | ReadonlyArray<JSONSchemaProps>

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaPropsOrBool` */
export type JSONSchemaPropsOrBool = JSONSchemaProps | boolean

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaPropsOrStringArray` */
export type JSONSchemaPropsOrStringArray = JSONSchemaProps | ReadonlyArray<string>

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.SelectableField` */
export interface SelectableField {
  jsonPath: string
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.ServiceReference` */
export interface ServiceReference {
  name: string
  namespace: string
  path?: string | undefined
  port?: number | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.ValidationRule` */
export interface ValidationRule {
  fieldPath?: string | undefined
  message?: string | undefined
  messageExpression?: string | undefined
  optionalOldSelf?: boolean | undefined
  reason?: string | undefined
  rule: string
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.WebhookClientConfig` */
export interface WebhookClientConfig {
  caBundle?: string | undefined
  service?: ServiceReference | undefined
  url?: string | undefined
}

/** `io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.WebhookConversion` */
export interface WebhookConversion {
  clientConfig?: WebhookClientConfig | undefined
  conversionReviewVersions: ReadonlyArray<string>
}
