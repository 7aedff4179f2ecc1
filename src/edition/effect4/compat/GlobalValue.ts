/** One value for all copies of this edition in a process. */
export const globalValue = <A>(name: string, make: () => A): A => {
  const key = Symbol.for(`${name}/effect4`)
  if (!Reflect.has(globalThis, key)) Reflect.set(globalThis, key, make())
  return Reflect.get(globalThis, key)
}
