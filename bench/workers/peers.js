// Plain JavaScript, so that the project's type check does not need the peers installed.
// It is used as its own documentation shows.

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
