import { clearTimeout, setImmediate, setTimeout } from "node:timers"

export interface RedialOptions {
  /** How long the first attempt is left alone, in milliseconds. Each later one gets twice that. */
  readonly delay: number
  /** In all, the first one included. */
  readonly attempts: number
  /** Gives up every attempt. */
  readonly signal: AbortSignal
}

/**
 * Connects, and starts further attempts beside one that gets no answer, as when a load balancer has picked a dead
 * server. The first to succeed or fail decides, and the others are aborted. A slow attempt is not given up for a
 * newer one, so a slow network still connects.
 */
export const redialing = async <A>(
  connect: (signal: AbortSignal) => Promise<A>,
  { delay, attempts, signal }: RedialOptions,
): Promise<A> => {
  signal.throwIfAborted()
  const started: Array<AbortController> = []
  let timer: NodeJS.Timeout | undefined
  let over = false
  const stop = (): void => {
    over = true
    clearTimeout(timer)
    for (const attempt of started) attempt.abort()
  }
  signal.addEventListener("abort", stop)
  try {
    return await new Promise<A>((resolve, reject) => {
      const start = (): void => {
        if (over) return
        const attempt = new AbortController()
        started.push(attempt)
        connect(attempt.signal).then(resolve, reject)
        // The event loop reads its sockets first, so that a busy process does not blame the server.
        const wait = started.length === 1 ? delay : 2 * delay
        if (started.length < attempts) timer = setTimeout(() => setImmediate(start), wait)
      }
      start()
    })
  } finally {
    signal.removeEventListener("abort", stop)
    stop()
  }
}
