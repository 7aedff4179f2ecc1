// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.storage.v1.CSIDriver` */
export interface CSIDriver {
  apiVersion?: "storage.k8s.io/v1" | undefined
  kind?: "CSIDriver" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: CSIDriverSpec
}

/** `io.k8s.api.storage.v1.CSIDriverSpec` */
export interface CSIDriverSpec {
  attachRequired?: boolean | undefined
  fsGroupPolicy?: string | undefined
  nodeAllocatableUpdatePeriodSeconds?: number | undefined
  podInfoOnMount?: boolean | undefined
  requiresRepublish?: boolean | undefined
  seLinuxMount?: boolean | undefined
  storageCapacity?: boolean | undefined
  tokenRequests?: ReadonlyArray<TokenRequest> | undefined
  volumeLifecycleModes?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.storage.v1.CSINode` */
export interface CSINode {
  apiVersion?: "storage.k8s.io/v1" | undefined
  kind?: "CSINode" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: CSINodeSpec
}

/** `io.k8s.api.storage.v1.CSINodeDriver` */
export interface CSINodeDriver {
  allocatable?: VolumeNodeResources | undefined
  name: string
  nodeID: string
  topologyKeys?: ReadonlyArray<string> | null | undefined
}

/** `io.k8s.api.storage.v1.CSINodeSpec` */
export interface CSINodeSpec {
  drivers: ReadonlyArray<CSINodeDriver> | null
}

/** `io.k8s.api.storage.v1.CSIStorageCapacity` */
export interface CSIStorageCapacity {
  apiVersion?: "storage.k8s.io/v1" | undefined
  capacity?: MetaV1.Quantity | undefined
  kind?: "CSIStorageCapacity" | undefined
  maximumVolumeSize?: MetaV1.Quantity | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  nodeTopology?: MetaV1.LabelSelector | undefined
  storageClassName: string
}

/** `io.k8s.api.storage.v1.StorageClass` */
export interface StorageClass {
  allowVolumeExpansion?: boolean | undefined
  allowedTopologies?: ReadonlyArray<CoreV1.TopologySelectorTerm> | undefined
  apiVersion?: "storage.k8s.io/v1" | undefined
  kind?: "StorageClass" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  mountOptions?: ReadonlyArray<string> | undefined
  parameters?: { [k: string]: string } | undefined
  provisioner: string
  reclaimPolicy?: string | undefined
  volumeBindingMode?: string | undefined
}

/** `io.k8s.api.storage.v1.TokenRequest` */
export interface TokenRequest {
  audience: string
  expirationSeconds?: number | undefined
}

/** `io.k8s.api.storage.v1.VolumeAttachment` */
export interface VolumeAttachment {
  apiVersion?: "storage.k8s.io/v1" | undefined
  kind?: "VolumeAttachment" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: VolumeAttachmentSpec
  status?: VolumeAttachmentStatus | undefined
}

/** `io.k8s.api.storage.v1.VolumeAttachmentSource` */
export interface VolumeAttachmentSource {
  inlineVolumeSpec?: CoreV1.PersistentVolumeSpec | undefined
  persistentVolumeName?: string | undefined
}

/** `io.k8s.api.storage.v1.VolumeAttachmentSpec` */
export interface VolumeAttachmentSpec {
  attacher: string
  nodeName: string
  source: VolumeAttachmentSource
}

/** `io.k8s.api.storage.v1.VolumeAttachmentStatus` */
export interface VolumeAttachmentStatus {
  attachError?: VolumeError | undefined
  attached: boolean
  attachmentMetadata?: { [k: string]: string } | undefined
  detachError?: VolumeError | undefined
}

/** `io.k8s.api.storage.v1.VolumeAttributesClass` */
export interface VolumeAttributesClass {
  apiVersion?: "storage.k8s.io/v1" | undefined
  driverName: string
  kind?: "VolumeAttributesClass" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  parameters?: { [k: string]: string } | undefined
}

/** `io.k8s.api.storage.v1.VolumeError` */
export interface VolumeError {
  errorCode?: number | undefined
  message?: string | undefined
  time?: MetaV1.Time | null | undefined
}

/** `io.k8s.api.storage.v1.VolumeNodeResources` */
export interface VolumeNodeResources {
  count?: number | undefined
}
