/** Where `--write` puts this edition's figures: from the generated project, back in the repository. */
export const PAGE = { folder: "../../../docs", isMainEdition: false }
