import { Effect, Queue, Stream } from "effect"

export const make = () =>
  Effect.map(Queue.unbounded(), (queue) => ({
    queue,
    unsafeOffer: (item) => Queue.offerUnsafe(queue, item),
    unsafeOfferAll: (items) => Queue.offerAllUnsafe(queue, items),
  }))
export const into = (effect, { queue }) => Queue.into(effect, queue)
export const toStream = ({ queue }) => Stream.fromQueue(queue)
