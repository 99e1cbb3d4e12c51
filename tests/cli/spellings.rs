//! One student or group under two spellings.
