import { access } from "./access.js"
import { builtInRules } from "./builtInRules.js"
import { custom } from "./custom.js"
import { collection, deletion } from "./deletion.js"
import { discovery } from "./discovery.js"
import { immutability } from "./immutability.js"
import { listKeys } from "./listKeys.js"
import { compaction, lists } from "./lists.js"
import { logs } from "./logs.js"
import { objects } from "./objects.js"
import { applies, patches } from "./patches.js"
import { readiness } from "./readiness.js"
import { refusals } from "./refusals.js"
import { specRules } from "./specRules.js"
import { storedDefaults } from "./storedDefaults.js"
import { collections, eviction, scale, tokens } from "./subresources.js"
import { recentValidation, validation } from "./validation.js"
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
    ...validation,
    ...recentValidation,
    ...discovery,
    ...scale,
    ...eviction,
    ...tokens,
    ...collections,
    ...logs,
    ...access,
    ...builtInRules,
    ...specRules,
    ...storedDefaults,
    ...immutability,
    ...listKeys,
    ...readiness,
  },
  managed: collection,
  uncached: compaction,
  streaming: initialEvents,
}
