/**
 * Gives a function that copies these getters of a class onto an instance, so that `{ ...instance }` has their values.
 * Getters in an object literal would do the same, at the price of a closure each and a slow shape.
 */
export const ownGetters = (prototype: object, names: ReadonlyArray<string>): ((instance: object) => void) => {
  const getters = names.map((name) => ({
    name,
    descriptor: { ...Object.getOwnPropertyDescriptor(prototype, name), enumerable: true },
  }))
  return (instance) => {
    for (const { name, descriptor } of getters) Object.defineProperty(instance, name, descriptor)
  }
}
