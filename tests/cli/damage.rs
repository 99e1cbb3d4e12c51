//! Damaged workbooks, and small files that could cost a great deal.
