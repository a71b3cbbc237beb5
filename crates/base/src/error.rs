//! The one error type: what went wrong, where, and what to do about it.

use std::{fmt, io};

/// A result whose failure is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done, in words meant for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    cause: String,
    fix: Option<String>,
    place: Option<String>,
}

/// The errors that callers treat differently from one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Bad input, or a failure to read or write.
    Fault,
    /// The work was asked to stop; nothing is wrong.
    Stopped,
    /// The reader of our output has gone away, as `head` does.
    ClosedPipe,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Error {
        Error::of_kind(ErrorKind::Fault, cause.into())
    }

    pub fn stopped() -> Error {
        Error::of_kind(ErrorKind::Stopped, "stopped before the end".into())
    }

    fn of_kind(kind: ErrorKind, cause: String) -> Error {
        Error(Box::new(Details { kind, cause, fix: None, place: None }))
    }

    /// Says what the user can do about it.
    #[must_use]
    pub fn fix(mut self, fix: impl Into<String>) -> Error {
        self.0.fix = Some(fix.into());
        self
    }

    /// Says where the fault is (`path:line:column`), unless a more exact place is already known.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Error {
        self.0.place.get_or_insert_with(|| place.to_string());
        self
    }

    /// Puts `context` and a colon before the cause.
    #[must_use]
    pub fn within(mut self, context: impl fmt::Display) -> Error {
        self.0.cause = format!("{context}: {}", self.0.cause);
        self
    }

    /// The error for a `word` that is not among the `known` ones; `what` is its sort, such as "key".
    pub fn unknown<S: AsRef<str>>(what: &str, word: &str, known: &[S]) -> Error {
        let error = Error::new(format!("unknown {what} `{}`", crate::text::excerpt(word)));
        match crate::text::nearest(word, known) {
            Some(near) => error.fix(format!("did you mean `{near}`?")),
            None => {
                let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
                error.fix(format!("use one of: {}", known.join(", ")))
            }
        }
    }

    /// What went wrong, without the place or the fix.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// For writes to standard output; a file's errors go through `Error::io`, which names it.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        let kind = match error.kind() {
            io::ErrorKind::BrokenPipe => ErrorKind::ClosedPipe,
            _ => ErrorKind::Fault,
        };
        Error::of_kind(kind, format!("cannot write the output: {error}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.0.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.0.cause)?;
        if let Some(fix) = &self.0.fix {
            write!(f, "\n  fix: {fix}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
