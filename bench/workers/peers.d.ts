import type { Cache, Job, Start } from "../job.js"

export const clientNode: () => Promise<(job: Pick<Job, "kubeconfig">, onUpdate: () => void) => Promise<Cache>>
export const fluentClient: () => Promise<Start>
