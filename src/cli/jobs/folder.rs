//! `--out-dir`: a numbered file for each text.

use bnfkiln::console::Failure;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub struct Folder<'a> {
    path: &'a Path,
    digits: usize,
}

impl<'a> Folder<'a> {
    /// Makes the folder, and refuses before any file is written if one is in the way.
    pub fn open(path: &'a Path, files: u64) -> Result<Self, Failure> {
        let folder = Folder { path, digits: files.to_string().len() };
        fs::create_dir_all(path).map_err(unwritable(path))?;
        let entries =
            fs::read_dir(path).map_err(unwritable(path))?.flatten().map(|entry| entry.path());
        let is_in_the_way = |file: &PathBuf| {
            let number = file.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            number
                .is_some_and(|number| (1..=files).contains(&number) && folder.file(number) == *file)
        };
        match entries.filter(is_in_the_way).min() {
            Some(file) => Err(Failure::new(format!(
                "{} exists already, and --out-dir overwrites nothing",
                file.display()
            ))),
            None => Ok(folder),
        }
    }

    pub fn write(&self, number: u64, text: &[u8]) -> Result<(), Failure> {
        let path = self.file(number);
        File::create_new(&path).and_then(|mut file| file.write_all(text)).map_err(unwritable(&path))
    }

    fn file(&self, number: u64) -> PathBuf {
        self.path.join(format!("{number:0digits$}.txt", digits = self.digits))
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Failure + '_ {
    move |error| Failure::new(format!("cannot write to {}: {error}", path.display()))
}
