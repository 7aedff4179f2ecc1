// When a CronJob runs.
import type { Form } from "./fields.js"

/** The least and the greatest value of each field, and the names of its values from the least on. */
const FIELDS: ReadonlyArray<readonly [number, number, ReadonlyArray<string>?]> = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12, ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]],
  [0, 6, ["sun", "mon", "tue", "wed", "thu", "fri", "sat"]],
]

const DESCRIPTOR = /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every ([\d.]+([nuµm]?s|m|h))+)$/

const isSchedule = (schedule: string): boolean => {
  if (schedule.startsWith("@")) return DESCRIPTOR.test(schedule)
  const fields = schedule.trim().toLowerCase().split(/\s+/)
  return (
    fields.length === FIELDS.length &&
    FIELDS.every(([least, most, names = []], index) =>
      fields[index]?.split(",").every((term) => {
        const match = /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/0*[1-9]\d*)?$/.exec(term)
        if (match === null) return false
        const numberOf = (end: string): number => (names.includes(end) ? least + names.indexOf(end) : Number(end))
        const [, from = `${least}`, to = from] = match
        return least <= numberOf(from) && numberOf(from) <= numberOf(to) && numberOf(to) <= most
      }),
    )
  )
}

export const SCHEDULE: Form = ["five cron fields, or a descriptor such as @hourly", isSchedule]

/** `Intl` also takes offsets, and names in any case, which Go does not. */
const isTimeZone = (timeZone: string): boolean => {
  if (!/^[A-Z][\w+-]*(\/[A-Z][\w+-]*)*$/.test(timeZone)) return false
  try {
    const known = new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone
    return known === timeZone || known.toLowerCase() !== timeZone.toLowerCase()
  } catch {
    return false
  }
}

export const TIME_ZONE: Form = ["a name from the time zone database, such as Europe/Berlin", isTimeZone]
