/** What one replica knows when it decides. */
export interface Standing {
  readonly identity: string
  /** The identities of the live members, in any order. */
  readonly members: ReadonlyArray<string>
  /** For each shard, who holds it, or `undefined` if it is free or has expired. */
  readonly holders: ReadonlyArray<string | undefined>
  /** The shards that this replica holds and is not giving back. The last ones are given back first. */
  readonly held: ReadonlyArray<number>
}

export interface Moves {
  readonly take: ReadonlyArray<number>
  readonly giveBack: ReadonlyArray<number>
}

/** The share of the member at a position, in order of identity. The remainder goes to the first ones. */
const shareAt = (position: number, members: number, count: number): number =>
  Math.floor(count / members) + (position < count % members ? 1 : 0)

/** Brings a replica to its share. One that is not among the members has no share yet, and does nothing. */
export const balance = ({ identity, members, holders, held }: Standing): Moves => {
  const sorted = [...new Set(members)].sort()
  const position = sorted.indexOf(identity)
  if (position < 0) return { take: [], giveBack: [] }
  const share = shareAt(position, sorted.length, holders.length)
  if (held.length >= share) return { take: [], giveBack: held.slice(share) }

  // Each member starts past the free shards that those before it need, so that two seldom race for the same one.
  const needOf = (member: string, at: number): number =>
    Math.max(0, shareAt(at, sorted.length, holders.length) - holders.filter((holder) => holder === member).length)
  const needed = sorted.slice(0, position).reduce((sum, member, at) => sum + needOf(member, at), 0)
  const free = holders.flatMap((holder, shard) => (holder === undefined ? [shard] : []))
  return { take: [...free.slice(needed), ...free.slice(0, needed)].slice(0, share - held.length), giveBack: [] }
}
