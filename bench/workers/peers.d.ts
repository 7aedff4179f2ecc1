import type { Start } from "../job.js"

export const clientNode: () => Promise<Start>
export const fluentClient: () => Promise<Start>
