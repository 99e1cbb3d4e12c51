//! Workbooks and web pages in which what is stored is not what a person sees.
