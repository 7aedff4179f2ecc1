import { Effect, Queue } from "effect"

/** With the methods that a queue has in Effect 3. */
export const unbounded = () =>
  Effect.map(Queue.unbounded(), (queue) =>
    Object.assign(queue, {
      offer: (item) => Queue.offer(queue, item),
      take: Queue.take(queue),
      takeAll: Queue.clear(queue),
    }),
  )
