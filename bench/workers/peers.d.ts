import type { Cache, Job } from "../job.js"

export const clientNode: () => Promise<(job: Pick<Job, "kubeconfig">, onUpdate: () => void) => Promise<Cache>>
