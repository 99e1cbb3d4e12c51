//! The usual cell, `<c r="B2" s="1" t="n"><v>90</v></c>`, read without the XML parser, for which it is five events.

pub(super) struct PlainCell<'a> {
    /// The values of `r`, `s` and `t`. Any may be left out.
    pub attributes: [Option<&'a str>; 3],
    pub value: &'a str,
    /// How many bytes it takes.
    pub len: usize,
}

impl<'a> PlainCell<'a> {
    /// `None` unless `xml` starts with a whole cell of just that form.
    #[inline(always)]
    pub(super) fn parse(xml: &'a [u8]) -> Option<Self> {
        let mut rest = xml.strip_prefix(b"<c")?;
        let attributes = [b" r=\"", b" s=\"", b" t=\""].map(|start| take_between(&mut rest, start, b"\""));
        let value = take_between(&mut rest, b"><v>", b"</v></c>")?;
        Some(Self { attributes, value, len: xml.len() - rest.len() })
    }
}

/// Moves past `start`, a word or a number, and `end`, if `rest` has all three next.
#[inline(always)]
fn take_between<'a>(rest: &mut &'a [u8], start: &[u8], end: &[u8]) -> Option<&'a str> {
    let inner = rest.strip_prefix(start)?;
    let len = inner.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte))?;
    *rest = inner[len..].strip_prefix(end)?;
    str::from_utf8(&inner[..len]).ok()
}
