const STORE = Symbol.for("effect-kube/globals")

/** One value for all copies of this edition in a process. */
export const globalValue = <A>(name: string, make: () => A): A => {
  if (!Reflect.has(globalThis, STORE)) Reflect.set(globalThis, STORE, new Map())
  const store: Map<string, A> = Reflect.get(globalThis, STORE)
  const value = store.get(name) ?? make()
  store.set(name, value)
  return value
}
