export type Ending = "end" | "broken"

/** The bytes of one answer on their way to its one reader. Positions count bytes from the start of the body. */
export class Pipe {
  chunkSize = Number.POSITIVE_INFINITY
  /** Set by the reader while it waits. */
  wake: (() => void) | undefined
  private readonly queue: Array<Uint8Array> = []
  private written = 0
  private taken = 0
  private ended = false
  private cutting: { readonly at: number; readonly ending: Ending } | undefined
  private readonly stalls = new Set<{ readonly at: number }>()

  /** Whether nothing more that is written can arrive. */
  get closed(): boolean {
    return this.ended || (this.cutting !== undefined && this.written >= this.cutting.at)
  }

  write(data: string | Uint8Array): void {
    if (this.closed || data.length === 0) return
    const bytes = typeof data === "string" ? new TextEncoder().encode(data) : new Uint8Array(data)
    this.queue.push(bytes)
    this.written += bytes.length
    this.wake?.()
  }

  end(): void {
    this.ended = true
    this.wake?.()
  }

  /** A cut gets through a stall, and what the stall held is lost. */
  cut(afterBytes: number, ending: Ending): void {
    this.cutting = { at: Math.min(this.written + afterBytes, this.limit), ending }
    this.wake?.()
  }

  /** Gives the function that lifts the stall. */
  stall(afterBytes: number): () => void {
    const stall = { at: this.written + afterBytes }
    this.stalls.add(stall)
    return () => {
      this.stalls.delete(stall)
      this.wake?.()
    }
  }

  /** Gives the next bytes, how the body ended, or `undefined` if the reader has to wait. */
  take(): Uint8Array | Ending | undefined {
    const { limit } = this
    const size = Math.min(this.written - this.taken, limit - this.taken, this.chunkSize)
    if (size > 0) return this.dequeue(size)
    if (this.taken === this.cutting?.at) return this.cutting.ending
    return this.ended && this.taken < limit ? "end" : undefined
  }

  private get limit(): number {
    let limit = this.cutting?.at ?? Number.POSITIVE_INFINITY
    for (const { at } of this.stalls) limit = Math.min(limit, at)
    return limit
  }

  /** Like a socket, it joins whatever has piled up. */
  private dequeue(size: number): Uint8Array {
    const chunk = new Uint8Array(size)
    let filled = 0
    let used = 0
    for (const bytes of this.queue) {
      const count = Math.min(bytes.length, size - filled)
      chunk.set(bytes.subarray(0, count), filled)
      filled += count
      if (count < bytes.length) this.queue[used] = bytes.subarray(count)
      else used++
      if (filled === size) break
    }
    this.queue.splice(0, used)
    this.taken += size
    return chunk
  }
}
