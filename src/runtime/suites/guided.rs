//! Finds a text with values that takes one alternative, or one end of a range or a count.

use crate::runtime::generate::{Allowance, Root, Writer, MOST_WASTE};
use crate::runtime::tables::{Cause, ErrorKind};

/// The first tries are as short as can be, and later ones leave more to chance.
const TRIES: usize = 200;
const SLACK_PER_TRY: usize = 4;
/// A text that passes the limit takes long, and another will likely pass it too.
const MOST_TOO_LONG: usize = 3;
const NOT_FOUND: Cause =
    Cause(ErrorKind::DeadEnd, "has no text that keeps its values and goes there");

/// `route` has its target first. Wishes may cost `bytes` in all. What the text covers stays ticked
/// off in the writer's plan.
pub fn text_along(
    writer: &mut Writer,
    root: &Root,
    route: &[(u32, u32)],
    bytes: usize,
    limit: usize,
) -> Result<Vec<u8>, Cause> {
    let mut cause = NOT_FOUND;
    let mut too_long = 0;
    let mut waste = 0;
    let detours = writer.chooser.plan.detours.clone();
    for attempt in 0..TRIES {
        let plan = &mut writer.chooser.plan;
        plan.guide_along(route, attempt % 3);
        plan.detours.clone_from(&detours);
        plan.slack = bytes;
        plan.text += 1;
        plan.wants_two_ends = attempt < TRIES / 2;
        let most_turns = if too_long > 0 { 0 } else { 2 + attempt as u64 / 8 };
        let allowance = Allowance { slack: SLACK_PER_TRY * attempt, most_turns, is_tight: false };
        let mut text = Vec::new();
        match writer.write_with_values(root, allowance, limit, &mut text) {
            Ok(()) if writer.chooser.plan.has_arrived() => return Ok(text),
            Ok(()) => {}
            Err(failure) => {
                too_long += usize::from(failure.0 != ErrorKind::DeadEnd);
                cause = failure;
            }
        }
        writer.chooser.plan.take_back_ticks(0);
        waste += writer.bytes_wasted();
        if too_long == MOST_TOO_LONG || waste > MOST_WASTE {
            break;
        }
    }
    Err(cause)
}
