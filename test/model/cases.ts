// What the API server makes of each input. values.test.ts holds the SDK to these, and values.cluster.test.ts the server.

/** A quantity as it is written, and its canonical form. */
export const QUANTITIES = [
  ["500m", "500m"],
  ["0.5", "500m"],
  [".5", "500m"],
  [0.1, "100m"],
  [2000, "2k"],
  [1e22, "10e21"],
  ["1000m", "1"],
  ["+1000.", "1k"],
  ["-1.5", "-1500m"],
  [" 1Gi ", "1Gi"],
  ["1.5Gi", "1536Mi"],
  ["-1024Mi", "-1Gi"],
  ["1000Ki", "1000Ki"],
  ["1048576", "1048576"],
  ["0.5Ki", "512"],
  ["0.9765625Ki", "1k"],
  ["1.1Ki", "1126400m"],
  ["1.0009765625Ki", "1025"],
  ["7Ei", "7Ei"],
  ["16Ei", "9223372036854775807"],
  ["-16Ei", "-9223372036854775807"],
  ["9007199254740993", "9007199254740993"],
  ["12345678901234567890123", "12345678901234567890123"],
  ["1000P", "1E"],
  ["1E4", "10e3"],
  ["1.5e-3", "1500e-6"],
  ["10e-1", "1"],
  ["1e+1000", "10e999"],
  ["0.0001m", "100n"],
  ["1.1n", "2n"],
  ["-0.1n", "-1n"],
  ["1e-1000", "1e-9"],
  ["0Gi", "0"],
  ["-0.0", "0"],
]

export const BAD_QUANTITIES = [
  "",
  "1K",
  "1GB",
  "1gi",
  "1 Gi",
  "1,5",
  "1.2.3",
  "1e",
  "1e1.5",
  "1e3m",
  "--1",
  "0x10",
  "NaN",
]

export const LABELS = {
  none: undefined,
  web: { app: "web", tier: "a", rank: "1" },
  db: { app: "db", tier: "", rank: "10" },
  odd: { constructor: "x", "example.com/app": "web", rank: "9223372036854775808" },
}

const where = (key, operator, values?) => ({ matchExpressions: [{ key, operator, values }] })

/** A selector, the same as text, and what it selects of `LABELS`. */
export const SELECTORS = [
  [{}, "", "none web db odd"],
  [{ matchLabels: null, matchExpressions: [] }, " ", "none web db odd"],
  [{ matchLabels: { app: "web" } }, "app=web", "web"],
  [{ matchLabels: { app: "web", tier: "b" } }, "app==web,tier=b", ""],
  [{ matchLabels: { tier: "" } }, "tier=", "db"],
  [{ matchLabels: { "example.com/app": "web" } }, "example.com/app=web", "odd"],
  [where("app", "In", ["web", "db"]), "app in (web, db)", "web db"],
  [where("app", "NotIn", ["web"]), "app!=web", "none db odd"],
  [where("tier", "NotIn", ["", "a"]), "tier notin (,a)", "none odd"],
  [where("tier", "Exists"), "tier", "web db"],
  [where("constructor", "Exists", []), "constructor", "odd"],
  [where("constructor", "DoesNotExist"), "!constructor", "none web db"],
  [{ matchLabels: { app: "db" }, ...where("tier", "Exists") }, "app=db,tier", "db"],
  [undefined, "rank>1", "db"],
  [undefined, "rank<10", "web"],
]

/** With what our message says. */
export const BAD_SELECTORS = [
  [where("app", "In", []), "app needs a value"],
  [where("app", "NotIn"), "app needs a value"],
  [where("app", "Exists", ["web"]), "takes no values"],
  [where("app", "in", ["web"]), 'unknown operator "in"'],
  [where("app", "Gt", ["1"]), 'unknown operator "Gt"'],
  [where("app", "In", "web"), "a list of values"],
  [where(undefined, "Exists"), "each entry has a key"],
  [where("a b", "Exists"), '"a b" is not a label key'],
  [{ matchLabels: { app: "a,b" } }, '"a,b" is not a label value'],
  [{ matchLabels: { app: 1 } }, "1 is not a label value"],
  [{ matchLabels: ["app"] }, "matchLabels must be a map"],
  [{ matchExpressions: {} }, "matchExpressions must be a list"],
  [[], "must be a LabelSelector"],
]
