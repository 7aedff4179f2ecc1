const BUILT_IN =
  /^[^.]*$|^(admissionregistration|apiextensions|apiregistration|authentication|(rbac\.)?authorization|certificates|coordination|discovery|events|(flowcontrol|internal)\.apiserver|networking|node|resource|scheduling|storage|storagemigration)\.k8s\.io$/

/** Whether an API group is Kubernetes' own. Other groups under `k8s.io`, such as `gateway.networking.k8s.io`, are add-ons. */
export const isBuiltIn = (group: string): boolean => BUILT_IN.test(group)
