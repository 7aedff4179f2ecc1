// Schemas and values on which JavaScript and the API server tend to disagree.
import { FastCheck } from "effect"

const CHARACTERS = [..."ab=AzkK_-{}]. \t\n\r\v\u0085\u00a0\u2028\ufeffÉéßſ\u212a🎉😀09"]
const text = FastCheck.array(FastCheck.constantFrom(...CHARACTERS), { maxLength: 4 }).map((all) => all.join(""))
const joined = (...choices) =>
  FastCheck.tuple(...choices.map((parts) => FastCheck.constantFrom(...parts))).map((all) => all.join(""))
const time = joined(
  ["2025-01-02", "2024-02-29", "0000-01-01", "9999-12-31", "2025-02-29"],
  ["T", "T", "t"],
  ["03:04:05", "23:59:59", "00:00:00", "23:59:60"],
  ["", ".5", ",5", ":123456789012", "🎉5", "55"],
  ["Z", "z", "+01:00", "-99:99", "+24:00", ""],
  ["", "", "Tea", "\n"],
)
const number = FastCheck.constantFrom(0, 1, -1, 2, 3, 97, 0.5, -0.5, 1.5, 1.7, 0.1 + 0.2, 0.3, 0.35, 1e-7, 9e15, -9e15)

/** Each row has a name, a Schema, values that both sides must accept, and the source of further values. */
export const edges = ({ name, S, C }) => {
  const string = (...filters) => S.String.pipe(...filters)
  const matching = (regex, ...good) => [`pattern ${regex}`, string(S.pattern(regex)), good, text]
  const short = string(S.maxLength(3))
  const set = (item) => S.Array(item).pipe(C.extensions({ listType: "set" }))
  const mapBy = (id) => S.Array(S.Struct({ id })).pipe(C.extensions({ listType: "map", listMapKeys: ["id"] }))
  class Boxed extends S.Class("Boxed")({ name: short }) {}
  const times = ["2025-01-02T03:04:05,5Z", "2025-01-02t03:04:05z", "9999-12-31T23:59:59-99:99"]
  const sameTime = ["2025-01-02T03:04:05Z", "2025-01-02T03:04:05.000Z"]
  const rows = [
    ["maxLength", short, ["ok🎉"], text],
    ["minLength", string(S.minLength(2)), ["a🎉"], text],
    ["length", string(S.length(2)), ["🎉🎉"], text],
    matching(/^.+=.+$/, "a=b\r", "a=\u2028"),
    matching(/^.{1,2}$/, "🎉🎉"),
    matching(/^\S+$/, "\u00a0", "\v"),
    matching(/\s/, " "),
    matching(/^[^\s]*$/, "\ufeff"),
    matching(/^[\Sa]+$/, "\u00a0"),
    matching(/^[^a]$/, "🎉"),
    matching(/^🎉+$/, "🎉🎉"),
    matching(/^[🎉a]$/u, "🎉"),
    matching(/^\W\D?$/, "🎉🎉"),
    matching(/a\b|\Bz$/, "aé"),
    matching(/^[\w-.]+-?]?{?}?$/, "a-.]"),
    matching(/^[ -/\]\x41-\x5a]+$/, "].A"),
    matching(/^\p{L}.$/u, "é\r"),
    ["trimmed", string(S.trimmed()), ["\u00a0a"], text],
    ["ulid", S.ULID, [], joined(["01ARZ3NDEKTSV4RRFFQ69G5FA"], CHARACTERS)],
    ["template", S.TemplateLiteral("a", S.String), ["a\r"], text.map((rest) => `a${rest}`)],
    ["template with a number", S.TemplateLiteral("v", S.Number), ["v1e999"], number.map((n) => `v${n}`)],
    ["in a union", S.Union(S.Int, short), ["ok🎉"], text],
    ["with a default", S.optionalWith(short, { default: () => "ok🎉" }), ["🎉🎉"], text],
    ["in a Redacted", S.Redacted(short), ["ok🎉"], text],
    ["in an Option", S.OptionFromNullOr(short), ["ok🎉"], text],
    ["in a class", Boxed, [{ name: "ok🎉" }], text.map((name) => ({ name }))],
    [
      "in a record",
      S.Record({ key: S.String, value: S.suspend(() => short) }),
      [{ a: "ok🎉" }],
      text.map((a) => ({ a })),
    ],
    ["Date", S.Date, times, time],
    ["DateTimeUtc", S.DateTimeUtc, times, time],
    ["a time as a number", S.DateTimeUtcFromNumber, [0, 8.64e15], number],
    ["a fraction's multiple", S.Number.pipe(S.multipleOf(0.1)), [0.1 + 0.2], FastCheck.constantFrom(0.3, 0.35, 1.7)],
    ["a fraction as a minimum", S.Number.pipe(S.greaterThanOrEqualTo(0.5)), [0.5, 1], number],
    ["a fraction as a maximum", S.Number.pipe(S.lessThanOrEqualTo(-0.5)), [-0.5, -1], number],
    ["less than a fraction", S.Number.pipe(S.lessThan(0.5)), [0, 0.3], number],
    ["greater than a fraction", S.Number.pipe(S.greaterThan(-1.5)), [-1, 0], number],
    ["an integer", S.Array(S.Int), [[0.1 * 3 * 10, 1, 7.0000000001]], number.map((n) => [n])],
    ["a list for a time", S.Date, [], FastCheck.constantFrom([], ["a"])],
    ["listed numbers", S.Literal(0.5, 1), [0.5, 1], number],
    ["a number or a letter", S.Literal(1, "a"), [1, "a"], number],
    ["a set of Redacted", set(S.Redacted(S.String)), [["a", "b"]]],
    ["a set of times", set(S.Date), [sameTime]],
    ["a set of trimmed strings", set(S.Trim), [["a", " a"]]],
    ["a map list by a trimmed key", mapBy(S.Trim), [[{ id: "a" }, { id: " a" }]]],
  ]
  // `@effect/schema` has no JSON Schema for these, so a definition refuses them.
  if (name !== "@effect/schema") {
    rows.push(
      ["lowercased", string(S.lowercased()), ["É"], text],
      ["uppercased", string(S.uppercased()), ["é"], text],
      ["capitalized", string(S.capitalized()), ["A\nb", "é"], text],
      ["uncapitalized", string(S.uncapitalized()), ["a\nb", "É"], text],
    )
  }
  return rows.map(([name, schema, good, source], index) => ({
    name,
    key: `field${index}`,
    field: name === "with a default" ? schema : S.optional(schema),
    good,
    drawn: source ? [...new Set(FastCheck.sample(source, { seed: index, numRuns: source === time ? 80 : 30 }))] : [],
  }))
}
