import * as Either from "effect/Either"
import type { ApiRequest } from "../model/api.js"
import { at, stringAt } from "../model/json.js"
import { DecodeError, InvalidInput, LimitExceeded } from "../model/KubeError.js"
import type { Id } from "../model/Resource.js"
import { formatFields, formatLabels, parseFields, parseLabels } from "../model/selectors.js"
import { parseJson } from "./body.js"
import type { ListOptions } from "./options.js"
import { operationOf } from "./paths.js"

export interface Page<Item> {
  readonly items: ReadonlyArray<Item>
  readonly version: string
  /** Empty on the last page, and only there: a short or empty page does not end a list. */
  readonly token: string
}

/** What to list, checked: the first request without its paging parameters, and the bounds. */
export interface Listing {
  readonly request: ApiRequest
  readonly pageSize: number
  readonly maxObjects: number
}

/** Selectors can leave pages empty, so pages are bounded apart from objects. */
const MAX_PAGES = 100_000

export const positiveInteger = (field: string, value: number): Either.Either<number, InvalidInput> =>
  Number.isSafeInteger(value) && value > 0
    ? Either.right(value)
    : Either.left(new InvalidInput({ field, detail: `expected a positive whole number, not ${value}` }))

export const listingOf = (resource: Id, options: ListOptions | undefined): Either.Either<Listing, InvalidInput> =>
  Either.map(
    Either.all({
      labels: parseLabels(options?.labels),
      fields: parseFields(options?.fields),
      pageSize: positiveInteger("pageSize", options?.pageSize ?? 500),
      maxObjects: positiveInteger("maxObjects", options?.maxObjects ?? 1_000_000),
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
    const items = at(json, "items")
    if (items !== null && !Array.isArray(items))
      return Either.left(new DecodeError({ resource, detail: "the response is not a list" }))
    return Either.right({
      items: items ?? [],
      version: stringAt(json, "metadata", "resourceVersion") ?? "",
      token: stringAt(json, "metadata", "continue") ?? "",
    })
  })

/** Walks one list from page to page. It does no I/O: its driver sends `request` and tells it what came back. */
export class Pager {
  private token = ""
  private paged = true
  private pages = 0
  private objects = 0
  private readonly listing: Listing
  private version: string | undefined

  /** Without a `version` the list is a consistent read. */
  constructor(listing: Listing, version?: string) {
    this.listing = listing
    this.version = version
  }

  get request(): ApiRequest {
    const { request, pageSize } = this.listing
    const limit = this.paged ? String(pageSize) : undefined
    return {
      ...request,
      query: { ...request.query, limit, continue: this.token || undefined, resourceVersion: this.version },
    }
  }

  /** Takes a page, and says whether it was the last. */
  accept(page: Page<unknown>): Either.Either<boolean, LimitExceeded> {
    const refuse = (detail: string): Either.Either<never, LimitExceeded> =>
      Either.left(new LimitExceeded({ operation: operationOf(this.listing.request), detail }))
    this.objects += page.items.length
    if (this.objects > this.listing.maxObjects)
      return refuse(`the list has more than ${this.listing.maxObjects} objects (maxObjects)`)
    if (page.token === "") return Either.right(true)
    if (page.token === this.token) return refuse("the server keeps sending the same page")
    if (++this.pages >= MAX_PAGES) return refuse(`the list has more than ${MAX_PAGES} pages`)
    this.token = page.token
    this.version = undefined
    return Either.right(false)
  }

  /**
   * Takes a 410, and says whether to start again with one unpaged list. All pages so far are then void.
   * The fresh token that comes with the 410 is never used: it would stitch two moments together.
   */
  expire(): boolean {
    if (this.token === "" || !this.paged) return false
    this.token = ""
    this.paged = false
    this.objects = 0
    return true
  }
}
