//! Enums whose variants have spellings.

/// Declares an enum with the spelling of each variant, so that none can be left out of a list.
/// The enum gains `ALL`, `NAMED` (for [`choice`](crate::parse::choice)), `name` and `Display`.
#[macro_export]
macro_rules! named_enum {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $Enum:ident {
            $($(#[$variant_attribute:meta])* $Variant:ident = $name:literal,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $Enum {
            $($(#[$variant_attribute])* $Variant,)+
        }

        // Some of these enums are part of the library, which does not promise their lists.
        #[doc(hidden)]
        impl $Enum {
            /// Every variant, in the order of declaration.
            pub const ALL: [Self; [$($name),+].len()] = [$(Self::$Variant),+];
            /// Every variant with its spelling.
            pub const NAMED: [(&str, Self); Self::ALL.len()] =
                [$(($name, Self::$Variant)),+];

            /// The variant's spelling.
            pub fn name(self) -> &'static str {
                let (name, _) = Self::NAMED[self as usize];
                name
            }
        }

        impl std::fmt::Display for $Enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}
