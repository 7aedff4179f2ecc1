// Everything from the cluster becomes a text node, so it is never read as markup.

export const element = <E extends HTMLElement>(id: string, type: new () => E): E => {
  const found = document.getElementById(id)
  if (!(found instanceof type)) throw new Error(`The page has no #${id}`)
  return found
}

/** Leaves unchanged text alone, so that a selection survives. */
export const write = (target: Element | string, text: string): void => {
  const node = typeof target === "string" ? element(target, HTMLElement) : target
  if (node.textContent !== text) node.textContent = text
}

export const make = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: ReadonlyArray<Node | string>
): HTMLElementTagNameMap[Tag] => {
  const node = document.createElement(tag)
  node.append(...children)
  return node
}
