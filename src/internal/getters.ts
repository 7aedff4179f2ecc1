/**
 * Gives a function that copies these getters of a class onto an instance, so that `{ ...instance }` has their values.
 * That costs about as much as reading an event's identity, so it is done only where user code gets the instance.
 */
export const ownGetters = (prototype: object, names: ReadonlyArray<string>): ((instance: object) => void) => {
  const descriptors = Object.fromEntries(
    names.map((name) => [name, { ...Object.getOwnPropertyDescriptor(prototype, name), enumerable: true }]),
  )
  return (instance) => void Object.defineProperties(instance, descriptors)
}
