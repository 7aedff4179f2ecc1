import { isSubdomain } from "../../model/selectors.js"
import { UsageError } from "../error.js"

/** What a new project is called. Each is checked, so it can stand in code as it is. */
export interface Names {
  /** Of the package, the controller, the Lease and the Deployment. */
  readonly name: string
  readonly kind: string
  readonly plural: string
  readonly group: string
}

/** What the project's files import or declare beside the kind. */
const TAKEN = [
  ...["Child", "Conditions", "Controller", "Crd", "CustomResource", "Deploy", "Effect", "Kinds", "Kube"],
  ...["Layer", "LeaderElection", "OwnedDeployment", "Schema", "TestCluster"],
]

const LABEL = /^[a-z](?:[a-z0-9-]*[a-z0-9])?$/

export const pluralOf = (word: string): string =>
  `${word.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=s|x|z|ch|sh)$/, "e")}s`

const refuse = (option: string, value: string, expected: string): never => {
  throw new UsageError({ message: `--${option} takes ${expected}, not ${JSON.stringify(value)}.` })
}

export const namesOf = (options: { readonly [K in keyof Names]?: string | undefined }): Names => {
  const { kind = "Website", group = "example.com" } = options
  const { name = kind.toLowerCase(), plural = pluralOf(kind.toLowerCase()) } = options
  // The limits leave room for `<kind>List` and `<name>-system`.
  if (!/^[A-Z][A-Za-z0-9]{0,55}$/.test(kind))
    refuse("kind", kind, "up to 56 letters and digits that start with a capital, such as Website")
  if (TAKEN.includes(kind)) refuse("kind", kind, "a name that the project does not already use for something else")
  if (!LABEL.test(name) || name.length > 56) refuse("name", name, "a lower-case DNS label of at most 56 characters")
  if (!LABEL.test(plural) || plural.length > 63) refuse("plural", plural, "a lower-case DNS label, such as websites")
  if (!group.includes(".") || !isSubdomain(`${plural}.${group}`))
    refuse("group", group, "a lower-case domain with a dot, such as example.com")
  if (/(?:^|\.)(?:k8s|kubernetes)\.io$/.test(group)) refuse("group", group, "a domain that Kubernetes has not reserved")
  return { name, kind, plural, group }
}
