/** An item remembers its place, so that it can be taken out from anywhere. It is in at most one heap at a time. */
export interface Placed {
  place: number
}

/** A binary heap whose first item is the one that comes `before` all others. */
export class Heap<T extends Placed> {
  readonly #items: Array<T> = []
  readonly #before: (a: T, b: T) => boolean

  constructor(before: (a: T, b: T) => boolean) {
    this.#before = before
  }

  get size(): number {
    return this.#items.length
  }

  get first(): T | undefined {
    return this.#items[0]
  }

  has(item: T): boolean {
    return this.#items[item.place] === item
  }

  add(item: T): void {
    this.#settle(item, this.#items.length)
  }

  /** Does nothing if the item is not here. */
  remove(item: T): void {
    if (!this.has(item)) return
    const last = this.#items.pop()
    if (last !== undefined && last !== item) this.#settle(last, item.place)
  }

  #settle(item: T, from: number): void {
    const items = this.#items
    let place = from
    const moveHere = (other: T): void => {
      const next = other.place
      items[place] = other
      other.place = place
      place = next
    }
    while (place > 0) {
      const parent = items[(place - 1) >> 1]
      if (parent === undefined || !this.#before(item, parent)) break
      moveHere(parent)
    }
    while (place >= from) {
      const left = items[2 * place + 1]
      const right = items[2 * place + 2]
      const child = left !== undefined && right !== undefined && this.#before(right, left) ? right : left
      if (child === undefined || !this.#before(child, item)) break
      moveHere(child)
    }
    items[place] = item
    item.place = place
  }
}
