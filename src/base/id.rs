//! Places in lists, with a type for each sort of list so that one cannot be taken for another.

/// Declares an id. It indexes its own list, and any list that has an entry for each item of that.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(unnameable_types, reason = "only its impls of `Index` reach outside the crate")]
        pub struct $name(pub usize);

        #[allow(dead_code, reason = "few ids need all of these")]
        impl $name {
            /// The id of each item of a list that is `len` long.
            pub fn below(len: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
                (0..len).map(Self)
            }

            /// Each of `items` with its id.
            pub fn each<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (Self, T)> {
                (0..).map(Self).zip(items)
            }

            /// The id of the first of `items` that passes `test`.
            pub fn find<T>(items: &[T], test: impl FnMut(&T) -> bool) -> Option<Self> {
                items.iter().position(test).map(Self)
            }

            /// Adds `item` to the end of `items`, and gives its id.
            pub fn push<T>(items: &mut Vec<T>, item: T) -> Self {
                items.push(item);
                Self(items.len() - 1)
            }
        }

        $crate::base::id!(@index $name, [T]);
        $crate::base::id!(@index $name, Vec<T>);

        impl<T, S> std::ops::Index<$name> for indexmap::IndexSet<T, S> {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.0]
            }
        }
    };
    (@index $name:ident, $list:ty) => {
        impl<T> std::ops::Index<$name> for $list {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.0]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $list {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0]
            }
        }
    };
}

pub(crate) use id;
