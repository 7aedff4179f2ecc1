/** The keys and list positions that lead to a value. */
export type Path = ReadonlyArray<string | number>

export interface Found<A> {
  readonly path: Path
  readonly value: A
}

/** Extends a path such as `spec.ports[0]` by one key. */
export const child = (path: string, key: PropertyKey): string => {
  if (typeof key === "number") return `${path}[${key}]`
  return typeof key === "string" && /^[\w$-]+$/.test(key) ? `${path}.${key}` : `${path}[${JSON.stringify(String(key))}]`
}

export const formatPath = (path: Path): string => path.reduce(child, "").replace(/^\./, "")

export const memberOf = (node: unknown, key: string | number): unknown => Reflect.get(Object(node), key)

export const valueAt = (root: unknown, path: Path): unknown => path.reduce(memberOf, root)

/** Every value that passes the test, with its path. */
export const findAll = <A>(value: unknown, test: (value: unknown) => value is A, path: Path = []): Array<Found<A>> =>
  test(value)
    ? [{ path, value }]
    : Object.entries((typeof value === "object" && value) || {}).flatMap(([key, item]) =>
        findAll(item, test, [...path, Array.isArray(value) ? Number(key) : key]),
      )

/**
 * The first thing that `inspect` has to say of a value or of one inside it, with the path. It allocates nothing for a
 * value that it passes by. A circular value throws a `RangeError`.
 */
export const findFirst = <A>(
  value: unknown,
  inspect: (value: unknown, key: string | number | undefined) => A | undefined,
  key?: string | number,
): Found<A> | undefined => {
  const said = inspect(value, key)
  if (said !== undefined) return { path: [], value: said }
  if (typeof value !== "object" || value === null) return undefined
  for (const member of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const found = findFirst(Reflect.get(value, member), inspect, member)
    if (found !== undefined) return { path: [member, ...found.path], value: found.value }
  }
  return undefined
}
