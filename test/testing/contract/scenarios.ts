import { custom } from "./custom.js"
import { collection, deletion } from "./deletion.js"
import { compaction, lists } from "./lists.js"
import { objects } from "./objects.js"
import { applies, patches } from "./patches.js"
import { refusals } from "./refusals.js"
import { bookmarks, initialEvents, watches } from "./watches.js"

/** What both servers must do, grouped by what a real control plane needs in order to do it. */
export const scenarios = {
  plain: {
    ...objects,
    ...lists,
    ...watches,
    ...bookmarks,
    ...patches,
    ...applies,
    ...deletion,
    ...refusals,
    ...custom,
  },
  managed: collection,
  uncached: compaction,
  streaming: initialEvents,
}
