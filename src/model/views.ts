import type { Live } from "./object.js"
import type { Id } from "./Resource.js"

/** What an informer's transforms show of a resource. An `update` must not take what they hide for deleted. */
export interface View {
  readonly resource: Id
  /** The JSON of what a reader is shown, or `undefined` if a reader would be shown nothing. It may change `json`. */
  readonly show: (json: Live) => Live | undefined
}

/** An object can outlive the informer that it came from, so the views of this many stopped informers are kept. */
const MOST_CLOSED = 64

/** The views through which a program has read from one cluster. */
export class Views {
  readonly #open = new Set<View>()
  readonly #closed = new Set<View>()

  open(view: View): void {
    this.#open.add(view)
  }

  close(view: View): void {
    if (this.#open.delete(view)) this.#closed.add(view)
    const [oldest] = this.#closed
    if (this.#closed.size > MOST_CLOSED && oldest !== undefined) this.#closed.delete(oldest)
  }

  of({ apiVersion, plural }: Id): Array<View> {
    return [...this.#open, ...this.#closed].filter(
      ({ resource }) => resource.plural === plural && resource.apiVersion === apiVersion,
    )
  }
}
