/** Where `--write` puts this edition's figures. */
export const PAGE = { folder: "docs", isMainEdition: true }
