import ts from "typescript"

const HIDDEN = "Mentioned above, but not exported"

const statementsOf = (text) => ts.createSourceFile("entry.d.ts", text, ts.ScriptTarget.Latest, true).statements

/** The entries of an API report: the exports by entry point and name, and the types that are only mentioned. */
const parse = (report) => {
  const exported = new Map()
  const hidden = []
  for (const [, section, body] of report.matchAll(/^==== (.*) ====$((?:\n(?!====).*)*)/gm)) {
    for (const [, name, note, text] of body.matchAll(/^\/\/ ([^\s,]+)(.*)((?:\n.+)*)/gm)) {
      const typeOnly = note.includes("(type only)")
      const entry = { name: name.split(".").at(-1), typeOnly, statements: statementsOf(text) }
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

/** The services of a layer that a method returns. A layer that provides more stands wherever it stood before. */
const isProvidedByLayer = ({ parent, pos }) =>
  parent.typeName?.getText() === "Layer.Layer" &&
  parent.typeArguments[0].pos === pos &&
  isStatic(parent.parent) &&
  parent.parent.type === parent

/**
 * How a later API report breaks a released one. It may add exports, static members, optional members, and last type
 * parameters that default to `never`. The comparison is of syntax, so it also refuses another spelling of the same type.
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
      return kept && (old.types.length === now.types.length || isProvidedByLayer(old)) ? [] : changed(old, now)
    }
    const [olds, nows] = [partsOf(old), partsOf(now)]
    const renamed = ts.isTypeParameterDeclaration(old) && old.name.text !== now.name.text
    if (renamed || olds.length !== nows.length) return changed(old, now)
    return [...compareLists(olds, nows), ...compareMembers(old.members ?? [], now.members ?? [])]
  }

  const isAllOptional = (name) => {
    const statements = [...later.hidden, ...later.exported.values()].flatMap((entry) =>
      entry.name === name ? entry.statements : [],
    )
    const isOptional = (node) => !node.heritageClauses && node.members?.every((member) => member.questionToken)
    return statements.length > 0 && statements.every(isOptional)
  }

  /** A declaration as a released program sees it: without new type parameters, and new bases that require nothing. */
  const asReleased = (old, now) => {
    const basesOf = (node) => node?.heritageClauses?.[0].types.map((base) => base.getText()) ?? []
    const parameters = (now.typeParameters ?? []).slice(old?.typeParameters?.length ?? 0)
    const added = [
      ...parameters.filter((parameter) => parameter.default?.getText() === "never").map(({ name }) => name.text),
      ...basesOf(now).slice(basesOf(old).length).filter(isAllOptional),
    ]
    const without = (text, name) => text.replace(new RegExp(`(,| \\|) ${name}\\b( = never)?`, "g"), "")
    return statementsOf(added.reduce(without, now.getText()))[0]
  }

  const compareExports = (old, now) => {
    if (now === undefined) return ["it is gone"]
    if (now.typeOnly && !old.typeOnly) return ["it is now only a type"]
    // A type may gain a value of the same name, and a value a type.
    const kinds = new Set(old.statements.map(({ kind }) => kind))
    const statements = now.statements
      .filter(({ kind }) => kinds.has(kind))
      .map((statement, index) => asReleased(old.statements[index], statement))
    return compareLists(old.statements, statements, "its declaration")
  }

  return [...released.exported].flatMap(([name, old]) =>
    compareExports(old, later.exported.get(name)).map((problem) => `${name}: ${problem}`),
  )
}
