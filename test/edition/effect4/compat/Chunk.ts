// A Stream's batches are arrays in Effect 4.
export const make = (...items) => items
export const forEach = (items, f) => items.forEach(f)
export const join = (items, separator) => items.join(separator)
export const map = (items, f) => items.map(f)
