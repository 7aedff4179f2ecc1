import { seededNumbers } from "../../edition/effect3/simulation.js"

/** Seeded choices for plain code. Each `stream` of one seed is independent of the others. */
export class Dice {
  readonly #random: () => number

  constructor(seed: number, stream: number) {
    this.#random = seededNumbers(seed, stream)
  }

  /** A whole number, both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.#random() * (most - least + 1))
  }

  /** As `between`, but every order of magnitude is as likely as the next. */
  spread(least: number, most: number): number {
    return Math.floor(least * (most / least) ** this.#random())
  }

  chance(probability: number): boolean {
    return this.#random() < probability
  }

  pick<A>(choices: readonly [A, ...Array<A>]): A
  pick<A>(choices: ReadonlyArray<A>): A | undefined
  pick<A>(choices: ReadonlyArray<A>): A | undefined {
    return choices[this.between(0, choices.length - 1)]
  }

  shuffle<A>(items: ReadonlyArray<A>): Array<A> {
    return items
      .map((item) => ({ item, rank: this.#random() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item)
  }
}
