//! Where the cache lies. Programs in it are run, so nobody else may be able to write there.

use bnfkiln::console::Failure;
use etcetera::base_strategy::{choose_native_strategy, BaseStrategy};
use std::io;
use std::path::{Path, PathBuf};

pub const ADVICE: &str = "set BNFKILN_CACHE to a folder that you own and can write to";
const BUILDS: &str = "bnfkiln/builds";

pub fn cache_folder() -> Result<PathBuf, Failure> {
    if let Some(named) = std::env::var_os("BNFKILN_CACHE").filter(|folder| !folder.is_empty()) {
        return Ok(Path::new(&named).join(BUILDS));
    }
    let platform = choose_native_strategy()
        .map_err(|error| Failure::new(format!("cannot find a cache folder: {error}; {ADVICE}")))?;
    let usual = platform.cache_dir().join(BUILDS);
    #[cfg(unix)]
    let usual = unix::outside_other_homes(usual);
    Ok(usual)
}

#[cfg(not(unix))]
pub fn make_private(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)
}

#[cfg(unix)]
pub use unix::make_private;

#[cfg(unix)]
mod unix {
    use super::*;
    use std::fs::{self, DirBuilder};
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};

    const ROOT: u32 = 0;

    fn user() -> u32 {
        rustix::process::geteuid().as_raw()
    }

    /// Whether a user who is not trusted owns `path`, or the link that it is.
    fn is_foreign(path: &Path) -> bool {
        let both = [fs::symlink_metadata(path), fs::metadata(path)];
        both.into_iter().flatten().any(|found| ![ROOT, user()].contains(&found.uid()))
    }

    /// Under `sudo`, `HOME` may be another user's, whom a new private folder there would lock out.
    pub fn outside_other_homes(usual: PathBuf) -> PathBuf {
        match usual.ancestors().find(|folder| folder.exists()) {
            Some(nearest) if nearest != usual && is_foreign(nearest) => {
                std::env::temp_dir().join(format!("bnfkiln-{}", user())).join(BUILDS)
            }
            _ => usual,
        }
    }

    pub fn make_private(folder: &Path) -> io::Result<()> {
        let refuse = |path: &Path| {
            Err(io::Error::other(format!("{} belongs to another user", path.display())))
        };
        // The owner of a folder above it could put another in its place.
        let check =
            || folder.ancestors().take(3).find(|path| is_foreign(path)).map_or(Ok(()), refuse);
        check()?;
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        check()?;
        match fs::metadata(folder)?.mode() & 0o077 {
            0 => Ok(()),
            _ => fs::set_permissions(folder, fs::Permissions::from_mode(0o700)),
        }
    }
}
