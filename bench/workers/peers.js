// Plain JavaScript, so that the project's type check does not need the peers installed.
// Both are used as their own documentation shows.

export const clientNode = async () => {
  const { CoreV1Api, KubeConfig, makeInformer } = await import("@kubernetes/client-node")
  return async (job, onUpdate) => {
    const config = new KubeConfig()
    config.loadFromFile(job.kubeconfig)
    const api = config.makeApiClient(CoreV1Api)
    const informer = makeInformer(config, "/api/v1/pods", () => api.listPodForAllNamespaces())
    informer.on("update", onUpdate)
    informer.on("error", (error) => {
      throw error
    })
    await informer.start()
    return { list: async () => informer.list() }
  }
}

/** It finds the server through `KUBECONFIG`. Its own cache is private, so the callback keeps the same objects in a Map. */
export const fluentClient = async () => {
  const { K8s, kind } = await import("kubernetes-fluent-client")
  return async (_, onUpdate) => {
    const pods = new Map()
    const watcher = K8s(kind.Pod).Watch((pod, phase) => {
      pods.set(pod.metadata.uid, pod)
      if (phase === "MODIFIED") onUpdate()
    })
    await watcher.start()
    return { list: async () => [...pods.values()] }
  }
}
