/** A ConfigMap as a server would send it. */
export const object = (name, version, { metadata, ...rest } = {}) => ({
  kind: "ConfigMap",
  apiVersion: "v1",
  metadata: { name, namespace: "default", uid: `uid-${name}`, resourceVersion: String(version), ...metadata },
  ...rest,
})

/** One line of a watch. */
export const line = (type, object) => `${JSON.stringify({ type, object })}\n`

export const bookmark = (version, annotations) =>
  line("BOOKMARK", { metadata: { resourceVersion: String(version), annotations } })

/** One page of a list. */
export const page = (version, items, token) =>
  JSON.stringify({ metadata: { resourceVersion: String(version), continue: token }, items })

/** A line whose head is sound and whose body is not JSON. */
export const brokenLine = (type, sound) => line(type, { ...sound, rest: "?" }).replace('"?"', "?")
