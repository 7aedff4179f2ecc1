import ts from "typescript"

const HIDDEN = "Mentioned above, but not exported"

/** The entries of an API report: the exports by entry point and name, and the types that are only mentioned. */
const parse = (report) => {
  const exported = new Map()
  const hidden = []
  for (const [, section, body] of report.matchAll(/^==== (.*) ====$((?:\n(?!====).*)*)/gm)) {
    for (const [, name, note, text] of body.matchAll(/^\/\/ ([^\s,]+)(.*)((?:\n.+)*)/gm)) {
      const { statements } = ts.createSourceFile("entry.d.ts", text, ts.ScriptTarget.Latest, true)
      const entry = { name: name.split(".").at(-1), typeOnly: note.includes("(type only)"), statements }
      if (section === HIDDEN) hidden.push(entry)
      else exported.set(`${name} in ${section}`, entry)
    }
  }
  return { exported, hidden }
}

const isStatic = (member) => member.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.StaticKeyword)
const nameOf = (member) => `${isStatic(member) ? "static " : ""}${member.name?.getText() ?? ts.SyntaxKind[member.kind]}`
const named = (members, name) => members.filter((member) => nameOf(member) === name)
const isName = (node) => ts.isIdentifier(node) || ts.isQualifiedName(node) || ts.isPropertyAccessExpression(node)
const isMention = ({ parent }) =>
  ts.isTypeReferenceNode(parent) || ts.isTypeQueryNode(parent) || ts.isExpressionWithTypeArguments(parent)
const partsOf = (node) =>
  node
    .getChildren()
    .flatMap((child) => (child.kind === ts.SyntaxKind.SyntaxList ? child.getChildren() : [child]))
    .filter((child) => child !== node.name && !node.members?.includes(child))
const quote = (node) => `\`${node.getText().replace(/\s+/g, " ")}\``
const changed = (old, now) => [`${quote(old)} became ${quote(now)}`]

/**
 * How a later API report breaks a released one. It may add exports, static members and optional members, and nothing
 * else. The comparison is of syntax, so it also refuses another spelling of the same type.
 */
export const breaksOf = (releasedReport, laterReport) => {
  const released = parse(releasedReport)
  const later = parse(laterReport)
  const comparing = new Set()

  const compareLists = (olds, nows, what) =>
    olds.length === nows.length
      ? olds.flatMap((old, index) => compare(old, nows[index]))
      : [nows.length === 0 ? `${what} is gone` : `${what} had ${olds.length} declarations and has ${nows.length}`]

  const compareMembers = (olds, nows) => [
    ...[...new Set(olds.map(nameOf))].flatMap((name) => compareLists(named(olds, name), named(nows, name), name)),
    ...nows
      .filter((member) => named(olds, nameOf(member)).length === 0 && !member.questionToken && !isStatic(member))
      .map((member) => `${nameOf(member)} is new and required`),
  ]

  /** Nobody can name an unexported type, so only what it stands for counts. */
  const compareHidden = (entry, name) => {
    const pair = `${entry.name} ${name}`
    if (comparing.has(pair)) return []
    comparing.add(pair)
    const results = [...later.hidden, ...later.exported.values()]
      .filter((candidate) => candidate.name === name)
      .map(({ statements }) => compareLists(entry.statements, statements, entry.name))
    comparing.delete(pair)
    return results.find((breaks) => breaks.length === 0) ?? results[0] ?? [`${entry.name} became ${name}`]
  }

  const compareMentions = (old, now) => {
    const [before, after] = [old.getText(), now.getText()]
    const entry = released.hidden.find(({ name }) => name === before)
    if (entry) return compareHidden(entry, after.split(".").at(-1))
    // `Scope` or `Scope.Scope` is only a matter of how the source file imports it.
    return before === after || before.endsWith(`.${after}`) || after.endsWith(`.${before}`) ? [] : changed(old, now)
  }

  // The names of declarations and members are matched by the callers, and those of parameters do not matter.
  const compare = (old, now) => {
    if (isName(old) && isName(now) && isMention(old)) return compareMentions(old, now)
    if (old.kind !== now.kind) return changed(old, now)
    if (ts.isToken(old)) return old.getText() === now.getText() ? [] : changed(old, now)
    if (ts.isUnionTypeNode(old)) {
      const kept = old.types.every((type) => now.types.some((other) => compare(type, other).length === 0))
      return kept && old.types.length === now.types.length ? [] : changed(old, now)
    }
    const [olds, nows] = [partsOf(old), partsOf(now)]
    const renamed = ts.isTypeParameterDeclaration(old) && old.name.text !== now.name.text
    if (renamed || olds.length !== nows.length) return changed(old, now)
    return [...compareLists(olds, nows), ...compareMembers(old.members ?? [], now.members ?? [])]
  }

  const compareExports = (old, now) => {
    if (now === undefined) return ["it is gone"]
    if (now.typeOnly && !old.typeOnly) return ["it is now only a type"]
    // A type may gain a value of the same name, and a value a type.
    const kinds = new Set(old.statements.map(({ kind }) => kind))
    const statements = now.statements.filter(({ kind }) => kinds.has(kind))
    return compareLists(old.statements, statements, "its declaration")
  }

  return [...released.exported].flatMap(([name, old]) =>
    compareExports(old, later.exported.get(name)).map((problem) => `${name}: ${problem}`),
  )
}
