import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { at, isRecord, numberAt, stringAt } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import { positiveInteger } from "../model/input.js"
import { type ClientError, DecodeError, type Expired, type InvalidInput, LimitExceeded } from "../model/KubeError.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { formatFields, formatLabels, parseFields, parseLabels } from "../model/selectors.js"
import { parseJson } from "./body.js"
import type { ListOptions } from "./options.js"
import { operationOf } from "./paths.js"
import { fetchText, type Reader } from "./read.js"

export interface Page<Item> {
  readonly items: ReadonlyArray<Item>
  readonly version: string
  /** Empty on the last page, and only there: a short or empty page does not end a list. */
  readonly token: string
  /** The server's estimate of the objects on later pages, if it gives one. */
  readonly remaining?: number | undefined
}

/** How large a list may be. */
export interface Bounds {
  readonly maxObjects: number
  readonly maxBytes: number
}

/** Says which bound a list of this size has passed, if any. */
export const excess = ({ maxObjects, maxBytes }: Bounds, objects: number, bytes: number): string | undefined => {
  if (objects > maxObjects) return `the list has more than ${maxObjects} objects (maxObjects)`
  return bytes > maxBytes ? `the list is longer than ${maxBytes} bytes (maxBytes)` : undefined
}

/** What to list, checked: the first request without its paging parameters, and the bounds. */
export interface Listing extends Bounds {
  readonly request: ApiRequest
  readonly pageSize: number
}

/** Selectors can leave pages empty, so pages are bounded apart from objects. */
const MAX_PAGES = 100_000
const MAX_EMPTY_PAGES = 1000

export const listingOf = (resource: Id, options: ListOptions | undefined): Either.Either<Listing, InvalidInput> =>
  Either.map(
    Either.all({
      labels: parseLabels(options?.labels),
      fields: parseFields(options?.fields),
      pageSize: positiveInteger("pageSize", options?.pageSize ?? 500),
      maxObjects: positiveInteger("maxObjects", options?.maxObjects ?? 1_000_000),
      maxBytes: positiveInteger("maxBytes", options?.maxBytes ?? 2 ** 30),
    }),
    ({ labels, fields, ...bounds }) => ({
      ...bounds,
      request: {
        verb: "list",
        resource,
        namespace: options?.namespace,
        query: { labelSelector: formatLabels(labels) || undefined, fieldSelector: formatFields(fields) || undefined },
      },
    }),
  )

export const parsePage = (text: string, resource: string): Either.Either<Page<unknown>, DecodeError> =>
  Either.flatMap(parseJson(text, resource), (json) => {
    // Some servers leave the items of an empty list out.
    const kind = stringAt(json, "kind")
    const isList =
      kind?.endsWith("List") ?? (isRecord(at(json, "metadata")) && at(json, "metadata", "name") === undefined)
    const items = at(json, "items") === undefined && isList ? null : at(json, "items")
    if (items !== null && !Array.isArray(items))
      return Either.left(new DecodeError({ resource, detail: "the response is not a list" }))
    return Either.right({
      items: items ?? [],
      version: stringAt(json, "metadata", "resourceVersion") ?? "",
      token: stringAt(json, "metadata", "continue") ?? "",
      remaining: numberAt(json, "metadata", "remainingItemCount"),
    })
  })

/** Decides each request of one list. It does no I/O: `readPages` sends `request` and tells it what came back. */
export class Pager {
  #token = ""
  #paged = true
  #pages = 0
  #emptyPages = 0
  #objects = 0
  #bytes = 0
  readonly #listing: Listing
  #version: string | undefined

  /** Without a `version` the list is a consistent read. */
  constructor(listing: Listing, version?: string) {
    this.#listing = listing
    this.#version = version
  }

  get request(): ApiRequest {
    const { request, pageSize } = this.#listing
    const limit = this.#paged ? String(pageSize) : undefined
    return {
      ...request,
      query: { ...request.query, limit, continue: this.#token || undefined, resourceVersion: this.#version },
    }
  }

  /** Takes a page and the length of its text, and says whether it was the last. */
  accept(page: Page<unknown>, length: number): Either.Either<boolean, LimitExceeded> {
    const refuse = (detail: string): Either.Either<never, LimitExceeded> =>
      Either.left(new LimitExceeded({ operation: operationOf(this.#listing.request), detail }))
    this.#objects += page.items.length
    this.#bytes += length
    const detail = excess(this.#listing, this.#objects, this.#bytes)
    if (detail !== undefined) return refuse(detail)
    if (page.token === "") return Either.right(true)
    if (page.token === this.#token) return refuse("the server keeps sending the same page")
    if (++this.#pages >= MAX_PAGES) return refuse(`the list has more than ${MAX_PAGES} pages`)
    this.#emptyPages = page.items.length === 0 ? this.#emptyPages + 1 : 0
    if (this.#emptyPages >= MAX_EMPTY_PAGES) return refuse(`the server sent ${MAX_EMPTY_PAGES} empty pages in a row`)
    this.#token = page.token
    this.#version = undefined
    return Either.right(false)
  }

  /**
   * Takes a 410, and says whether to start again with one unpaged list. All pages so far are then void.
   * The fresh token that comes with the 410 is never used: it would stitch two moments together.
   */
  expire(): boolean {
    if (this.#token === "" || !this.#paged) return false
    this.#token = ""
    this.#paged = false
    this.#objects = this.#bytes = 0
    return true
  }
}

/** What `readPages` does with a list. */
export interface PageReader<Item, E> {
  /** Such as `parsePage`. */
  readonly parse: (text: string, resource: string) => Either.Either<Page<Item>, DecodeError>
  readonly onPage: (page: Page<Item>, isLast: boolean) => Effect.Effect<unknown, E>
  /** Asked before each request. True ends the list early. */
  readonly isDone?: () => boolean
  /** Drops the pages so far, when the list has expired and starts again unpaged. Without it, such a list fails. */
  readonly onRestart?: (error: Expired) => void
  /** Without one the list is a consistent read. */
  readonly version?: string | undefined
  readonly retry?: boolean
}

/** Reads a list page by page. Every list of several pages goes through here. */
export const readPages = <Item, E>(
  client: Reader,
  listing: Listing,
  { parse, onPage, isDone, onRestart, version, retry }: PageReader<Item, E>,
): Effect.Effect<void, ClientError | E> =>
  Effect.gen(function* () {
    const pager = new Pager(listing, version)
    for (let isLast = false; !isLast && !isDone?.(); ) {
      const answer = yield* Effect.either(fetchText(client, pager.request, { retry }))
      if (onRestart && Either.isLeft(answer) && answer.left._tag === "Expired" && pager.expire()) {
        onRestart(answer.left)
        continue
      }
      const text = yield* answer
      const page = yield* parse(text, resourceName(listing.request.resource))
      isLast = yield* pager.accept(page, text.length)
      yield* onPage(page, isLast)
    }
  })
