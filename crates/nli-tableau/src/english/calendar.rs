//! Dates and times of day, as stretches of a line on which they can be compared.

use super::lexicon::MONTHS;
use super::tree::Word;

/// Only the order of days matters, so every month is given the length of the longest.
const MONTH: u32 = 31;
const YEAR: u32 = 12 * MONTH;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Moment {
    /// The first and the last day of a year, a month or a day.
    Days(u32, u32),
    /// A day of a year that is not named, counted from its start.
    DayOfYear(u32),
    /// A minute, counted from midnight.
    Minute(u32),
}

impl Moment {
    /// The moment that starts at a word, and the number of its words: *1994*, *July 1994*,
    /// *4 July 1994*, *July 4, 1994*, *July 4*, *9 am*, *9:30 pm* or *noon*.
    pub(super) fn read(words: &[Word], start: usize) -> Option<(Self, usize)> {
        let word = |offset: usize| words.get(start + offset).map_or("", |word| &word.lower);
        (word(0) == "noon" || (0..2).any(|at| word(at).starts_with(|c: char| c.is_ascii_digit())))
            .then_some(())?;
        let year = |at| {
            Some(word(at).parse::<u32>().ok().filter(|year| (1000..3000).contains(year))? * YEAR)
        };
        let month = |at| Some(MONTHS.split(' ').position(|name| name == word(at))? as u32 * MONTH);
        let day = |at| {
            let digits = word(at).trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']);
            Some(digits.parse::<u32>().ok().filter(|day| (1..=MONTH).contains(day))? - 1)
        };
        let days =
            |first: u32, count: u32, length| Some((Self::Days(first, first + count - 1), length));
        let comma = usize::from(word(2) == ",");
        let whole_date = || {
            let (day, month) = day(0).zip(month(1)).or_else(|| day(1).zip(month(0)))?;
            match year(2 + comma) {
                Some(year) => days(year + month + day, 1, 3 + comma),
                // "Room 5 may close" has no date.
                None => words[start..start + 2]
                    .iter()
                    .any(Word::is_capitalised)
                    .then_some((Self::DayOfYear(month + day), 2)),
            }
        };
        let clock = || {
            let is_late = match word(1).trim_end_matches('.') {
                _ if word(0) == "noon" => return Some((Self::Minute(12 * 60), 1)),
                "am" | "a.m" => false,
                "pm" | "p.m" => true,
                _ => return None,
            };
            let (hour, minute) = word(0).split_once(':').unwrap_or((word(0), "0"));
            let hour = hour.parse::<u32>().ok().filter(|hour| (1..=12).contains(hour))?;
            let minute = minute.parse::<u32>().ok().filter(|&minute| minute < 60)?;
            Some((Self::Minute((hour % 12 + 12 * u32::from(is_late)) * 60 + minute), 2))
        };
        whole_date()
            .or_else(|| days(month(0)? + year(1)?, MONTH, 2))
            .or_else(|| days(year(0)?, YEAR, 1))
            .or_else(clock)
    }
}
