//! Grows the buffers that grow with the input, so that a lack of memory is an error and not
//! the end of the process.

use super::error::{Cause, ErrorKind};
use super::optional::Optional;

const OUT_OF_MEMORY: Cause =
    Cause(ErrorKind::MemoryLimit, "needs more memory here than the system will give");

#[inline(always)]
pub fn make_room<T>(buffer: &mut Vec<T>, extra: usize) -> Result<(), Cause> {
    let has_room = buffer.capacity() - buffer.len() >= extra || could_grow(buffer, extra);
    if has_room {
        Ok(())
    } else {
        Err(OUT_OF_MEMORY)
    }
}

/// For a buffer that is filled an item at a time, far more often than this is called.
#[inline(always)]
pub fn keep_room<T>(buffer: &mut Vec<T>) -> Result<(), Cause> {
    make_room(buffer, 64 + buffer.len() / 16)
}

#[cold]
#[clippy::msrv = "1.57"]
pub fn could_grow<T>(buffer: &mut Vec<T>, extra: usize) -> bool {
    if Optional::NewerStd.is_kept() {
        buffer.try_reserve(extra).is_ok()
    } else {
        true
    }
}
