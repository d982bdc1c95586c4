//! A layout as a table of offsets and padding.

use core::fmt::{self, Arguments, Display, Formatter};

use super::description::{Description, Kind};
use super::text::Text;

impl Display for Description {
    /// Writes a row for each field and each gap. Of an array of structs, it shows the first.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut title = Text::new();
        title.rust_type(self).say(": ").bytes(self.size).say(", aligned to ").number(self.align);
        write!(f, "{}\noffset   size  padding  field", title.as_str())?;
        let mut rows = Rows(f);
        match self.scalar() {
            Some(_) => rows.value(0, 0, "self", self),
            None => rows.inside(0, 0, self),
        }
    }
}

struct Rows<'a, 'b>(&'a mut Formatter<'b>);

impl Rows<'_, '_> {
    fn row(&mut self, depth: usize, numbers: [usize; 3], label: Arguments<'_>) -> fmt::Result {
        let [offset, size, padding] = numbers;
        write!(self.0, "\n{offset:6} {size:6} {padding:8}  {:1$}{label}", "", 2 * depth)
    }

    fn value(&mut self, depth: usize, offset: usize, name: &str, of: &Description) -> fmt::Result {
        let mut ty = Text::new();
        ty.rust_type(of);
        if let Kind::Repeat { element, .. } = of.unwrapped().kind
            && !matches!(element.kind, Kind::Scalar(_))
        {
            ty.say(", stride ").number(element.size);
        }
        let padding = of.size - data_bytes(of);
        self.row(depth, [offset, of.size, padding], format_args!("{name}: {}", ty.as_str()))?;
        self.inside(depth + 1, offset, of)
    }

    fn inside(&mut self, depth: usize, offset: usize, of: &Description) -> fmt::Result {
        let fields = match of.kind {
            Kind::Struct { fields, .. } => fields,
            Kind::Repeat { element, len: 1.., .. } => return self.inside(depth, offset, element),
            _ => return Ok(()),
        };
        let mut end = 0;
        for field in fields {
            self.gap(depth, offset + end, field.offset - end)?;
            let (start, size) = (offset + field.offset, field.description.size);
            if field.padding {
                self.row(depth, [start, size, size], format_args!("{} (padding)", field.name))?;
            } else {
                self.value(depth, start, field.name, field.description)?;
            }
            end = field.end();
        }
        self.gap(depth, offset + end, of.size - end)
    }

    fn gap(&mut self, depth: usize, offset: usize, size: usize) -> fmt::Result {
        if size == 0 {
            return Ok(());
        }
        self.row(depth, [offset, size, size], format_args!("(padding)"))
    }
}

fn data_bytes(description: &Description) -> usize {
    match description.kind {
        Kind::Scalar(scalar) => scalar.size(),
        Kind::Repeat { element, len, .. } => len * data_bytes(element),
        Kind::AlignTo(value) => data_bytes(value),
        Kind::Struct { fields, .. } => {
            let data = fields.iter().filter(|field| !field.padding);
            data.map(|field| data_bytes(field.description)).sum()
        }
    }
}
