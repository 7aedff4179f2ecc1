// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.storage.v1.CSIDriver` */
export interface CSIDriver {
  apiVersion?: "storage.k8s.io/v1"
  kind?: "CSIDriver"
  metadata?: MetaV1.ObjectMeta
  spec: CSIDriverSpec
}

/** `io.k8s.api.storage.v1.CSIDriverSpec` */
export interface CSIDriverSpec {
  attachRequired?: boolean
  fsGroupPolicy?: string
  nodeAllocatableUpdatePeriodSeconds?: number
  podInfoOnMount?: boolean
  requiresRepublish?: boolean
  seLinuxMount?: boolean
  storageCapacity?: boolean
  tokenRequests?: TokenRequest[]
  volumeLifecycleModes?: string[]
}

/** `io.k8s.api.storage.v1.CSINode` */
export interface CSINode {
  apiVersion?: "storage.k8s.io/v1"
  kind?: "CSINode"
  metadata?: MetaV1.ObjectMeta
  spec: CSINodeSpec
}

/** `io.k8s.api.storage.v1.CSINodeDriver` */
export interface CSINodeDriver {
  allocatable?: VolumeNodeResources
  name: string
  nodeID: string
  topologyKeys?: string[] | null
}

/** `io.k8s.api.storage.v1.CSINodeSpec` */
export interface CSINodeSpec {
  drivers: CSINodeDriver[] | null
}

/** `io.k8s.api.storage.v1.CSIStorageCapacity` */
export interface CSIStorageCapacity {
  apiVersion?: "storage.k8s.io/v1"
  capacity?: MetaV1.Quantity
  kind?: "CSIStorageCapacity"
  maximumVolumeSize?: MetaV1.Quantity
  metadata?: MetaV1.ObjectMeta
  nodeTopology?: MetaV1.LabelSelector
  storageClassName: string
}

/** `io.k8s.api.storage.v1.StorageClass` */
export interface StorageClass {
  allowVolumeExpansion?: boolean
  allowedTopologies?: CoreV1.TopologySelectorTerm[]
  apiVersion?: "storage.k8s.io/v1"
  kind?: "StorageClass"
  metadata?: MetaV1.ObjectMeta
  mountOptions?: string[]
  parameters?: {
    [k: string]: string
  }
  provisioner: string
  reclaimPolicy?: string
  volumeBindingMode?: string
}

/** `io.k8s.api.storage.v1.TokenRequest` */
export interface TokenRequest {
  audience: string
  expirationSeconds?: number
}

/** `io.k8s.api.storage.v1.VolumeAttachment` */
export interface VolumeAttachment {
  apiVersion?: "storage.k8s.io/v1"
  kind?: "VolumeAttachment"
  metadata?: MetaV1.ObjectMeta
  spec: VolumeAttachmentSpec
  status?: VolumeAttachmentStatus
}

/** `io.k8s.api.storage.v1.VolumeAttachmentSource` */
export interface VolumeAttachmentSource {
  inlineVolumeSpec?: CoreV1.PersistentVolumeSpec
  persistentVolumeName?: string
}

/** `io.k8s.api.storage.v1.VolumeAttachmentSpec` */
export interface VolumeAttachmentSpec {
  attacher: string
  nodeName: string
  source: VolumeAttachmentSource
}

/** `io.k8s.api.storage.v1.VolumeAttachmentStatus` */
export interface VolumeAttachmentStatus {
  attachError?: VolumeError
  attached: boolean
  attachmentMetadata?: {
    [k: string]: string
  }
  detachError?: VolumeError
}

/** `io.k8s.api.storage.v1.VolumeAttributesClass` */
export interface VolumeAttributesClass {
  apiVersion?: "storage.k8s.io/v1"
  driverName: string
  kind?: "VolumeAttributesClass"
  metadata?: MetaV1.ObjectMeta
  parameters?: {
    [k: string]: string
  }
}

/** `io.k8s.api.storage.v1.VolumeError` */
export interface VolumeError {
  errorCode?: number
  message?: string
  time?: MetaV1.Time | null
}

/** `io.k8s.api.storage.v1.VolumeNodeResources` */
export interface VolumeNodeResources {
  count?: number
}
