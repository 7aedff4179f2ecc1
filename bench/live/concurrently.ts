/** Handles the items in order, so many at a time. */
export const concurrently = async <A>(
  concurrency: number,
  items: ReadonlyArray<A>,
  handle: (item: A) => Promise<unknown>,
): Promise<void> => {
  const queue = items.values()
  const work = async (): Promise<void> => {
    for (const item of queue) await handle(item)
  }
  await Promise.all(Array.from({ length: concurrency }, work))
}
