export const MAX_GZIPPED_BYTES = 90_000
