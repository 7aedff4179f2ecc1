import * as Either from "effect/Either"
import * as Redacted from "effect/Redacted"
import type { ApiRequest } from "../model/api.js"
import { refuse } from "../model/input.js"
import type { InvalidInput, Operation } from "../model/KubeError.js"
import { resourceName } from "../model/resources.js"

const MAX_SEGMENT = 1024

/** Refuses whatever would make a path address something else, as the server itself does for names. */
export const segment = (field: string, text: unknown): Either.Either<string, InvalidInput> => {
  if (typeof text !== "string" || text === "") return refuse(field, "it is missing or empty")
  if (text.length > MAX_SEGMENT) return refuse(field, `it is longer than ${MAX_SEGMENT} characters`)
  if (text === "." || text === "..") return refuse(field, `it may not be ${JSON.stringify(text)}`)
  if (/[/%]|\p{Surrogate}/u.test(text))
    return refuse(field, `${JSON.stringify(text)} may not contain "/", "%" or broken Unicode`)
  return Either.right(encodeURIComponent(text))
}

/** The path and query of a request. */
export const pathOf = (request: ApiRequest): Either.Either<string, InvalidInput> => {
  const { verb, resource, namespace, name, subresource } = request
  const collection = verb === "list" || verb === "watch"
  let path = request.path ? "" : resource.group === "" ? "/api" : "/apis"
  let refusal: InvalidInput | undefined
  const add = (field: string, text: unknown): void => {
    const checked = segment(field, text)
    if (Either.isLeft(checked)) refusal ??= checked.left
    else path += `/${checked.right}`
  }
  if (request.path) for (const part of request.path) add("path", part)
  else {
    if (resource.group !== "") add("group", resource.group)
    add("version", resource.version)
    if (resource.namespaced && (namespace !== undefined || !collection)) {
      path += "/namespaces"
      add("namespace", namespace)
    }
    add("plural", resource.plural)
    // Without its name, a delete would address the whole collection.
    if (!collection && !request.collection && (verb !== "create" || subresource !== undefined)) add("name", name)
    if (subresource !== undefined) add("subresource", subresource)
  }
  if (refusal !== undefined) return Either.left(refusal)

  const query = new URLSearchParams(verb === "watch" ? "watch=true" : "")
  for (const [key, value] of Object.entries(request.query ?? {})) if (value !== undefined) query.set(key, value)
  if (request.command) for (const word of Redacted.value(request.command)) query.append("command", word)
  return Either.right(query.size === 0 ? path : `${path}?${query}`)
}

export const operationOf = ({
  verb,
  resource,
  subresource,
  namespace,
  name,
  path,
  collection,
}: ApiRequest): Operation => ({
  verb: collection ? `${verb}collection` : verb,
  resource: path ? `/${path.join("/")}` : resourceName(resource) + (subresource === undefined ? "" : `/${subresource}`),
  namespace: resource.namespaced ? namespace : undefined,
  name,
})
