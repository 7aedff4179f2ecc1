import { Option } from "effect"

/** For log annotations, which `Logger.make` gives as a Map. */
export const get = (map, key) => Option.fromNullishOr(map.get(key))
