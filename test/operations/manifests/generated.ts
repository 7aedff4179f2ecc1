// Seeded texts and values, for comparing with kubectl.
import { spawnSync } from "node:child_process"
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { FastCheck } from "effect"
import { Document, visit } from "yaml"
import { VALUES } from "./cases.js"

const PIECES = [
  ..."ab1-:?,[]{}#'\"\\|>!&*%@.~ \t\n\u0085\u2028é",
  ...[
    "\n",
    "\n ",
    "\n  ",
    "\n   ",
    "\n\n",
    "\r\n",
    "\r\r\n",
    " ",
    ": ",
    ": ",
    "- ",
    "- ",
    "? ",
    ", ",
    " #",
    "k: ",
    "\nm: ",
  ],
  ...[
    "&x ",
    "*x",
    "!!str ",
    "! ",
    "<<: ",
    "<<",
    "|\n",
    ">\n",
    "|+",
    ">-",
    "|1",
    "on",
    "null",
    "0x1F",
    "0o7",
    "1_0",
    "1e3",
  ],
  ...["\\n", "\\\n", "''", "---", "..."],
]

const piece = FastCheck.constantFrom(...PIECES)
const soup = (maxLength) => FastCheck.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(""))

/** JSON whose keys and strings are made of YAML's own punctuation. */
export const awkwardValue = FastCheck.letrec((tie) => ({
  value: FastCheck.oneof(
    { maxDepth: 3 },
    soup(5),
    FastCheck.oneof(
      FastCheck.constantFrom(null, true, 1.5, -3),
      FastCheck.constantFrom(...VALUES.map(([text]) => text)),
    ),
    FastCheck.array(tie("value"), { maxLength: 3 }),
    FastCheck.dictionary(soup(2), tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
})).value

const STYLES = ["PLAIN", "PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE", "BLOCK_LITERAL", "BLOCK_FOLDED"]

/** Such a value in a mixture of YAML's styles, with short lines so that strings are folded. */
const styled = FastCheck.tuple(awkwardValue, FastCheck.array(FastCheck.nat(59), { minLength: 8 })).map(
  ([value, dice]) => {
    let rolls = 0
    const roll = (sides) => dice[rolls++ % dice.length] % sides
    const document = new Document({ value })
    visit(document, (_, node, path) => {
      if (path.length < 3 || node.value === "value") return
      if ("items" in node) node.flow = roll(3) === 0
      else if (typeof node.value === "string") node.type = STYLES[roll(STYLES.length)]
    })
    return document
      .toString({ indent: 1 + roll(4), indentSeq: roll(2) === 0, lineWidth: 8, minContentWidth: 2 })
      .slice(6)
  },
)

const edits = FastCheck.array(
  FastCheck.tuple(FastCheck.nat(), FastCheck.nat(1), FastCheck.oneof(piece, FastCheck.constant(""))),
  {
    maxLength: 2,
  },
)

const damaged = (texts) =>
  FastCheck.tuple(texts, edits).map(([text, edits]) =>
    edits.reduce((text, [place, cut, added]) => {
      const at = place % (text.length + 1)
      return Array.from(text).toSpliced(at, cut, added).join("")
    }, text),
  )

/** What may follow `value:`. Much of it is not valid. */
export const valueText = FastCheck.oneof(
  damaged(styled),
  damaged(FastCheck.constantFrom(...VALUES.map(([text]) => ` ${text}`))),
  FastCheck.tuple(FastCheck.constantFrom(" ", "\n", "\n  ", "\n- ", "\n  k: "), soup(8)).map((parts) => parts.join("")),
  FastCheck.tuple(FastCheck.constantFrom("[]", "{}", '""', "''"), soup(6)).map(
    ([[open, close], text]) => ` ${open}${text}${close}`,
  ),
)

/** What one run of kubectl makes of many files: the objects that it could read, by name. */
export const readAllByKubectl = (kubectl, folder, texts) => {
  mkdirSync(folder, { recursive: true })
  for (const [index, text] of texts.entries()) writeFileSync(join(folder, `${index}.yaml`), text)
  const args = ["patch", "--local", "--type=json", "--patch=[]", "--output=json", `--filename=${folder}`]
  const env = { KUBECONFIG: join(folder, "none") }
  const { stdout } = spawnSync(kubectl, args, { env, encoding: "utf8", maxBuffer: 2 ** 28 })
  const objects = JSON.parse(`[${stdout.replaceAll("\n}\n{", "},{")}]`)
  return new Map(objects.map((object) => [object.metadata?.name, object]))
}
