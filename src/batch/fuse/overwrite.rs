//! Seeing from a body's text that it replaces an operand unread, so that memory need not fetch it.

/// Tests whether the one mention of `name` in `body` is `name = ..`, as the whole body or as a
/// statement of its outermost block. In any doubt it says no, which costs only speed.
pub const fn overwrites(body: &str, name: &str) -> bool {
    let (text, name) = (body.as_bytes(), name.as_bytes());
    let (mut at, mut depth, mut previous, mut assigned) = (0, 0, b';', false);
    // A long body is limited by arithmetic, and the compiler limits the steps taken here.
    while at < text.len() && text.len() < 4096 {
        let end = word_end(text, at);
        if is_word(text, at, end, name) {
            if assigned || !matches!(previous, b';' | b'{') || !is_assignment(text, end) {
                return false;
            }
            if depth != (text[0] == b'{') as usize {
                return false;
            }
            assigned = true;
        }
        match text[at] {
            // A literal could hold brackets, and a label could skip the assignment.
            b'"' | b'\'' | b'#' => return false,
            b'{' | b'(' | b'[' => depth += 1,
            b'}' | b')' | b']' if depth == 1 && text[0] == b'{' && !assigned => return false,
            b'}' | b')' | b']' => depth -= 1,
            _ => {}
        }
        if !text[at].is_ascii_whitespace() {
            previous = text[at];
        }
        at = if end > at { end } else { at + 1 };
    }
    assigned
}

const fn word_end(text: &[u8], mut at: usize) -> usize {
    while at < text.len()
        && (text[at].is_ascii_alphanumeric() || text[at] == b'_' || !text[at].is_ascii())
    {
        at += 1;
    }
    at
}

/// A name outside ASCII has several spellings, so it is never found.
const fn is_word(text: &[u8], start: usize, end: usize, name: &[u8]) -> bool {
    let (word, mut i) = (text.split_at(end).0.split_at(start).1, 0);
    while i < word.len() && i < name.len() && word[i] == name[i] {
        i += 1;
    }
    name.is_ascii() && i == word.len() && i == name.len()
}

const fn is_assignment(text: &[u8], after_name: usize) -> bool {
    matches!(text.split_at(after_name).1.trim_ascii_start(), [b'=', next, ..] if !matches!(*next, b'=' | b'>'))
}

#[cfg(test)]
mod tests {
    use super::overwrites;

    #[test]
    fn only_a_plain_unconditional_assignment_counts() {
        for body in
            ["out = m * p", "{ let t = f(about); out = t[0]; outer += t; }", "{ out =\n p }"]
        {
            assert!(overwrites(body, "out"), "{body}");
        }
        for body in [
            "p = q",
            "out += p",
            "out.x = p",
            "out == p",
            "out = out * p",
            "{ out = p; q = out; }",
            "{ let out = p; }",
            "{ p.out = q; }",
            "if FLAG { out = p }",
            "{ if FLAG { out = p; } }",
            "{ ignore!{ out = p } }",
            "{ FLAG } && { out = p; true }",
            "'skip: { break 'skip; out = p; }",
            "{ #[cfg(any())] out = p; }",
            "{ f(\"}\"); out = p; }",
            "{ out = p; q = r#out; }",
        ] {
            assert!(!overwrites(body, "out"), "{body}");
        }
    }
}
