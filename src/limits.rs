//! The sizes at which a job changes its method. Tests lower them, to reach the paths for large inputs with small ones.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The bytes of text in a batch: few enough that they, their index and their output stay in a core's cache, and
    /// enough that scheduling them is cheap.
    pub block: usize,
    /// A cohort of up to this many bytes is read closely. Of a larger one only the edges are, unless they hold an odd row.
    pub read_closely: u64,
    /// The bytes of fingerprints that all workers together keep in memory. The rest go to a temporary file.
    pub fingerprints: usize,
    /// Beyond this many suspected repeats, an error is worth a pass of its own, which spares holding all their IDs.
    pub suspects_held: usize,
    /// How many rows have their group remembered from the first pass.
    pub rows_with_groups: u64,
    /// A group with this many keys is ranked on all threads.
    pub keys_for_threads: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            block: 256 << 10,
            read_closely: 8 << 20,
            fingerprints: 96 << 20,
            suspects_held: 50_000,
            rows_with_groups: 1 << 24,
            keys_for_threads: 1 << 20,
        }
    }
}
