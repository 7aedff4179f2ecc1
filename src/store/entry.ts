import { sameJson } from "../internal/json.js"
import type { Live } from "../model/object.js"
import type { WatchItem } from "../watch/events.js"
import type { HeadField } from "../watch/head.js"
import { TextItem } from "../watch/items.js"

/** How a store turns an item into its object later. */
export interface Reader<A> {
  /** Gives `undefined` if the item's text does not parse. */
  read(item: WatchItem<unknown>): Live<A> | undefined
  /** Stands in for an object whose text does not parse. It has only the kind, name, namespace, uid and version. */
  placeholder(item: WatchItem<unknown>): Live<A>
}

const UNREAD = -1
const SMALL_NUMBER = /^[1-9]\d{0,8}$/

/** One stored object: parsed already, or still an item that is parsed on the first read. */
export class Entry<A> {
  readonly uid: string
  readonly version: string
  /** The text did not parse. Readers do not see the entry, and a relist replaces it. */
  unparsable = false
  /** Nothing was stored under this uid before. */
  first = false
  #state: Live<A> | Unparsed<A>
  #plainGeneration = UNREAD

  constructor(uid: string, version: string, state: Live<A> | Unparsed<A>) {
    this.uid = uid
    this.version = version
    this.#state = state
  }

  get parsed(): boolean {
    return !(this.#state instanceof Unparsed)
  }

  /** The object, or a placeholder with only its identity if the entry is `unparsable`. */
  get object(): Live<A> {
    if (!(this.#state instanceof Unparsed)) return this.#state
    const { reader, item } = this.#state
    const object = reader.read(item)
    this.unparsable = object === undefined
    this.#state = object ?? reader.placeholder(item)
    return this.#state
  }

  /** The object as readers see it. */
  read(): Live<A> | undefined {
    const { object } = this
    return this.unparsable ? undefined : object
  }

  /** One metadata field, from the text alone where that is certain. */
  field(field: HeadField): unknown {
    const text = this.#fieldText(field)
    if (text === "") return undefined
    if (text !== undefined) {
      try {
        return JSON.parse(text)
      } catch {
        // The full parse below finds the same fault, and reports it.
      }
    }
    return this.object.metadata[field]
  }

  /**
   * The generation, if the text shows one and no deletion under way, and else 0. It is remembered, so that filtering
   * the next update need not go back to this text, which has long left the processor's cache by then.
   */
  get liveGeneration(): number {
    if (this.#plainGeneration === UNREAD) {
      const text = this.#fieldText("deletionTimestamp") === "" ? this.#fieldText("generation") : undefined
      this.#plainGeneration = text !== undefined && SMALL_NUMBER.test(text) ? Number(text) : 0
    }
    return this.#plainGeneration
  }

  /** Whether the texts alone show an item to have this entry's content. If not, it may still. */
  hasTextOf(item: WatchItem<unknown>): boolean {
    const own = this.#state instanceof Unparsed ? this.#state.item : undefined
    return own instanceof TextItem && item instanceof TextItem && own.hasSameText(item)
  }

  sameField(other: Entry<A>, field: HeadField): boolean {
    const text = this.#fieldText(field)
    return (
      (text !== undefined && text === other.#fieldText(field)) ||
      sameJson(this.field(field) ?? {}, other.field(field) ?? {})
    )
  }

  #fieldText(field: HeadField): string | undefined {
    return this.#state instanceof Unparsed && this.#state.item instanceof TextItem
      ? this.#state.item.field(field)
      : undefined
  }
}

export class Unparsed<A> {
  readonly item: WatchItem<unknown>
  readonly reader: Reader<A>

  constructor(item: WatchItem<unknown>, reader: Reader<A>) {
    this.item = item
    this.reader = reader
  }
}
