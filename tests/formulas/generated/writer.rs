//! Fills in the grammar's pieces at random, keeping to Rust's rules of borrowing.
//!
//! | in a piece | gives |
//! | --- | --- |
//! | `$U`, `$T`, `$simple` | an expression of that type; of the piece's own type, which `?` draws; one with no loop |
//! | `$items` | an iterator, whose closures see no variable of the rest, since it outlasts them |
//! | `$do`, `$exit` | a few statements; a `break`, a `continue` or a `return` |
//! | `$place:U` | something to assign. After `$lent` its variable is hidden, and after `$receiver` or `$read` it is frozen |
//! | `$new:U`, `$mut:U`, `$ref:U` | the name of a new variable: plain, `mut`, or a `&mut` |
//! | `$loop`, `$block` | a label |
//! | `$in`, `$else` | nothing: the new names are in scope from here; they no longer are |
//! | `$closure:U`, `$frozen` | nothing: a closure starts; one that can change nothing |
//! | `$captures`, `$captured` | nothing: a stored closure takes some variables; it is complete |

use fastrand::Rng;

use crate::grammar::{
    ANY, FIXED_ITEMS, FLOAT_METHODS, FUNCTIONS, METHODS, PARTS, STATEMENTS, TYPES, VARIABLES,
    expressions, leaves,
};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Access {
    Hidden,
    Read,
    Write,
}

/// The types `c`, `s` and `n` are those of a stored closure, of `sums` and of `nodes`.
#[derive(Clone)]
struct Variable {
    name: String,
    ty: char,
    is_reference: bool,
    access: Access,
}

#[derive(Clone, Default)]
struct Scope {
    variables: Vec<Variable>,
    /// Each with whether it is a loop's.
    labels: Vec<(String, bool)>,
    /// The type that `return` takes, or `-` for none.
    output: Option<char>,
}

/// What a piece has declared or chosen so far.
#[derive(Default)]
struct Piece {
    ty: char,
    /// How much deeper than its statements its expressions may go.
    slack: u32,
    variables: Vec<Variable>,
    label: Option<(String, bool)>,
    name: String,
    /// A stored closure's name, and the scope that follows it.
    routine: (String, Scope),
}

pub struct Writer {
    random: Rng,
    scope: Scope,
    /// The functions and methods so far, each with the word that calls it.
    callees: Vec<(&'static str, &'static str)>,
    /// How many more pieces the function may hold.
    budget: i32,
    names: usize,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            scope: Scope::default(),
            callees: Vec::new(),
            budget: 0,
            names: 0,
        }
    }

    /// Returns some methods and functions, and a body that calls them.
    pub fn program(&mut self, may_return: bool) -> (String, String) {
        let [mut methods, mut functions] =
            [METHODS, FUNCTIONS].map(|names| names.split_whitespace().collect::<Vec<_>>());
        self.random.shuffle(&mut methods);
        self.random.shuffle(&mut functions);
        let (this, table) = (("self", 'R', true), "let table = &TABLE;");
        let mut items = String::from(FIXED_ITEMS) + "FORMULA impl Ray {";
        for (word, signature, output, access) in [
            ("reader", "&self, k: u32) -> u32", 'U', Access::Read),
            ("mutator", "&mut self, k: u32) -> u32", 'U', Access::Write),
            ("procedure", "&mut self, k: u32)", '-', Access::Write),
        ] {
            let name = methods.pop().unwrap();
            let change =
                if access == Access::Write { "self.x = self.x * 69069 + k + 1;" } else { "" };
            let body = self.function(&[this], access, output, 5);
            items += &format!("\nfn {name}({signature} {{ {table} {change} {body} }}");
            self.callees.push((word, name));
        }
        let (optional, helper) = (functions[0], functions[1]);
        let body = self.function(&[("total", 'U', true)], Access::Write, 'O', 8);
        items += &format!(
            "}}\nFORMULA fn {optional}(k: u32, total: &mut u32) -> Option<u32> {{ {table} {body} }}"
        );
        self.callees.push(("optional", optional));
        let body = self.function(&[("ray", 'R', true)], Access::Write, 'U', 10);
        items += &format!(
            "\nFORMULA fn {helper}(k: u32, ray: &mut Ray, table: &[u32]) -> u32 {{ {body} }}\n"
        );
        self.callees.push(("helper", helper));
        let body = self.function(&[("apply", 'c', false)], Access::Write, 'U', 8);
        items += &format!(
            "FORMULA fn {}(k: u32, mut apply: impl FnMut(u32) -> u32) -> u32 {{ {table} {body} }}\n",
            functions[2]
        );
        self.callees.push(("applier", functions[2]));
        (items, self.body(may_return))
    }

    fn function(
        &mut self,
        parameters: &[(&str, char, bool)],
        access: Access,
        output: char,
        budget: i32,
    ) -> String {
        let variable = |&(name, ty, is_reference): &(&str, _, _)| Variable {
            name: name.into(),
            ty,
            is_reference,
            access,
        };
        self.scope = Scope {
            variables: parameters.iter().map(variable).collect(),
            labels: Vec::new(),
            output: Some(output),
        };
        self.budget = budget;
        let piece = if output == '-' { "$do".into() } else { format!("$do ${output}") };
        self.fill(&piece, output, 2).expect("it needs no variable")
    }

    /// Changes a variable of each type, and ends in a hash of them all.
    fn body(&mut self, may_return: bool) -> String {
        let variable =
            |name: String, ty| Variable { name, ty, is_reference: false, access: Access::Write };
        let mut code = String::from("{\n");
        self.scope = Scope { output: may_return.then_some('U'), ..Scope::default() };
        self.scope.variables = vec![variable("sums".into(), 's'), variable("nodes".into(), 'n')];
        for (ty, name) in TYPES.into_iter().chain([('U', "u32")]) {
            let variable =
                variable(format!("{}{}", ty.to_ascii_lowercase(), self.scope.variables.len()), ty);
            code += &format!("let mut {}: {name} = {};\n", variable.name, self.leaf(ty));
            self.scope.variables.push(variable);
        }
        self.budget = 45;
        while self.budget > 0 {
            code += &self.statement(3);
        }
        code + "let mut hash = u2 ^ u14 << 7 ^ i3 as u32 * 3 ^ b4 as u32 ^ o7.map_or(5, |n| n * 9) ^ p8.0 * 11 ^ r12.x * 13;
            hash += r12.is_lit as u32 + match e13 { Plane::Dot => 1, Plane::Line(n) => n * 17, Plane::Box { size, inner } => size as u32 ^ inner.unwrap_or(4) };
            for n in a9 { hash = hash * 31 + n; }
            for at in 0..9 { hash = hash * 31 + l10[at]; }
            for x in [f5, p8.1, v6.x, v6.y, v6.z, r12.v.x, r12.v.y, m11.x_axis.y, m11.y_axis.x, m11.z_axis.z] {
                hash = hash * 31 + if x.is_nan() { 0 } else { x.to_bits() };
            }
            hash }"
    }

    fn pick<'a>(&mut self, pieces: &[&'a str]) -> &'a str {
        self.random.choice(pieces).unwrap()
    }

    fn leaf(&mut self, ty: char) -> String {
        let piece = self.pick(leaves(ty));
        self.fill(piece, ty, 0).unwrap()
    }

    fn expression(&mut self, ty: char, depth: u32) -> String {
        while depth > 0 && self.budget > 0 && self.random.u32(..5) < 2 {
            let pieces = if self.random.u32(..5) == 0 { ANY } else { expressions(ty) };
            let (piece, outer) = (self.pick(pieces), self.scope.clone());
            let code = self.fill(piece, ty, depth - 1);
            self.scope = outer;
            if let Some(code) = code {
                self.budget -= 1;
                return code;
            }
        }
        let place = self.place(ty, Access::Read).filter(|_| self.random.u32(..4) > 0);
        place.map_or_else(|| self.leaf(ty), |(place, _)| place)
    }

    fn chain(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.u32(..4) == 0 {
            return self.leaf('S');
        }
        let (piece, outer) = (self.pick(expressions('S')), self.scope.clone());
        let code = self.fill(piece, 'S', depth - 1);
        self.scope = outer;
        code.expect("it needs no variable")
    }

    fn statement(&mut self, depth: u32) -> String {
        loop {
            let (piece, outer) = (self.pick(STATEMENTS), self.scope.clone());
            let is_too_deep = depth == 0 && piece.contains("$do");
            let is_declaration = piece.starts_with("let ");
            let piece = if is_declaration { format!("{piece}$else$in") } else { piece.into() };
            let code =
                if is_too_deep { None } else { self.fill(&piece, '-', depth.saturating_sub(1)) };
            if code.is_none() || !is_declaration {
                self.scope = outer;
            }
            if let Some(code) = code {
                self.budget -= 1;
                return code + "\n";
            }
        }
    }

    /// Returns a variable or a part of one, and the variable's position.
    fn place(&mut self, ty: char, access: Access) -> Option<(String, usize)> {
        let mut places = Vec::new();
        for (position, variable) in self
            .scope
            .variables
            .iter()
            .enumerate()
            .filter(|(_, variable)| variable.access >= access)
        {
            let Variable { name, is_reference, .. } = variable;
            let whole = if *is_reference { format!("(*{name})") } else { name.clone() };
            for (_, part, _) in PARTS.iter().filter(|part| (part.0, part.2) == (variable.ty, ty)) {
                places.push((
                    format!("{name}{part}").replace(&format!("{name}["), &format!("{whole}[")),
                    position,
                ));
            }
            if variable.ty == ty {
                places.extend([(whole.clone(), position), (whole, position)]);
            }
        }
        self.random.choice(places)
    }

    /// Gives `None` if the piece needs something that is not in scope.
    fn fill(&mut self, piece: &str, ty: char, depth: u32) -> Option<String> {
        let (outer, mut state) = (
            self.scope.clone(),
            Piece { ty, slack: if ty == '-' { 2 } else { 0 }, ..Piece::default() },
        );
        let mut parts = piece.split('$');
        let mut code = parts.next()?.to_owned();
        for part in parts {
            let (word, mut rest) = part.split_at(
                part.find(|c: char| !c.is_alphabetic() && c != '_').unwrap_or(part.len()),
            );
            let mut ty = state.ty;
            if let Some(typed) = rest.strip_prefix(':').filter(|typed| !typed.starts_with(' ')) {
                (ty, rest) = (typed.chars().next()?, &typed[1..]);
                if ty == '?' {
                    state.ty = self.random.choice(TYPES)?.0;
                }
                ty = if ty == '?' || ty == 'T' { state.ty } else { ty };
            }
            if word == "else" {
                self.scope = outer.clone();
            } else {
                code += &self.word(word, ty, depth, &mut state)?;
            }
            code += rest;
        }
        Some(code)
    }

    fn word(&mut self, word: &str, ty: char, depth: u32, piece: &mut Piece) -> Option<String> {
        let restrict = |variable: &mut Variable, most: Access| {
            if variable.access > most {
                variable.access = most;
            }
        };
        Some(match word {
            "T" => self.expression(ty, depth + piece.slack),
            _ if word.len() == 1 && word != "S" => {
                self.expression(word.chars().next()?, depth + piece.slack)
            }
            "items" => {
                let outer = std::mem::take(&mut self.scope);
                let items = self.chain(depth + piece.slack);
                self.scope = outer;
                items
            }
            "S" => self.chain(depth),
            "simple" => self.expression(ty, 0),
            "type" => TYPES.iter().find(|(known, _)| *known == ty)?.1.into(),
            "digit" => format!("{}_u32", self.random.u32(..10)),
            "risk" => if self.random.u32(..5) == 0 { "61" } else { "61 + 1" }.into(),
            "do" => {
                let count = if self.budget > 0 { self.random.u32(1..4) } else { 1 };
                let depth = if self.budget > 0 { depth } else { 0 };
                let outer = self.scope.variables.len();
                let statements = (0..count).map(|_| self.statement(depth)).collect();
                // What they have shadowed stays hidden, since their block may go on.
                self.scope.variables.truncate(outer);
                statements
            }
            "exit" => self.exit()?,
            "try" => (self.scope.output == Some('O')).then(|| "?".into())?,
            "place" | "lent" | "receiver" | "read" => {
                let (place, position) =
                    self.place(ty, if word == "read" { Access::Read } else { Access::Write })?;
                let most = match word {
                    "place" => Access::Write,
                    "lent" => Access::Hidden,
                    // A part of a vector is reached through `DerefMut`, which takes its borrow at once.
                    "receiver" if place.contains(['.', '[']) || ty == 'M' => Access::Hidden,
                    // So does the adapter that a plain form puts before a method with a float's name.
                    "receiver"
                        if self.callees.iter().any(|&(word, name)| {
                            word == "mutator" && FLOAT_METHODS.contains(name)
                        }) =>
                    {
                        Access::Hidden
                    }
                    _ => Access::Read,
                };
                restrict(&mut self.scope.variables[position], most);
                place
            }
            "routine" | "sums" | "nodes" => {
                let ty = if word == "routine" { 'c' } else { word.chars().next()? };
                let (name, position) = self.place(ty, Access::Write)?;
                self.scope.variables[position].access = Access::Hidden;
                name
            }
            "new" | "mut" | "ref" => {
                let is_free =
                    |name: &&str| piece.variables.iter().all(|variable| variable.name != *name);
                piece.name = self
                    .random
                    .choice(VARIABLES.split(' ').filter(is_free).collect::<Vec<_>>())?
                    .into();
                let access = if word == "new" { Access::Read } else { Access::Write };
                piece.variables.push(Variable {
                    name: piece.name.clone(),
                    ty,
                    is_reference: word == "ref",
                    access,
                });
                format!("{}{}", if word == "mut" { "mut " } else { "" }, piece.name)
            }
            "name" => piece.name.clone(),
            "loop" | "block" | "new_routine" => {
                self.names += 1;
                if word == "new_routine" {
                    piece.routine.0 = format!("routine{}", self.names);
                    return Some(piece.routine.0.clone());
                }
                piece.label = Some((format!("'l{}", self.names), word == "loop"));
                format!("'l{}:", self.names)
            }
            "in" | "closure" | "frozen" | "captures" | "captured" => {
                self.enter(word, ty, piece);
                String::new()
            }
            _ => self.callees.iter().find(|(known, _)| *known == word)?.1.into(),
        })
    }

    fn enter(&mut self, word: &str, ty: char, piece: &mut Piece) {
        let Scope { variables, labels, output } = &mut self.scope;
        match word {
            "in" => {
                for new in piece.variables.drain(..) {
                    variables
                        .iter_mut()
                        .filter(|old| old.name == new.name)
                        .for_each(|old| old.access = Access::Hidden);
                    variables.push(new);
                }
                labels.extend(piece.label.take());
            }
            "closure" => (*labels, *output) = (Vec::new(), Some(ty)),
            "frozen" => {
                (*labels, *output) = (Vec::new(), Some('U'));
                variables
                    .iter_mut()
                    .filter(|variable| variable.access == Access::Write)
                    .for_each(|variable| variable.access = Access::Read);
            }
            "captures" => {
                piece.routine.1 =
                    Scope { variables: variables.clone(), labels: labels.clone(), output: *output };
                for (inside, outside) in variables.iter_mut().zip(&mut piece.routine.1.variables) {
                    // `move` would take what cannot be copied for good.
                    let is_taken =
                        self.random.bool() && !inside.is_reference && inside.ty.is_uppercase();
                    (if is_taken { outside } else { inside }).access = Access::Hidden;
                }
            }
            _ => {
                let (name, scope) = std::mem::take(&mut piece.routine);
                self.scope = scope;
                self.scope.variables.push(Variable {
                    name,
                    ty: 'c',
                    is_reference: false,
                    access: Access::Write,
                });
            }
        }
    }

    fn exit(&mut self) -> Option<String> {
        let labels = self.scope.labels.clone();
        match (self.random.choice(labels).filter(|_| self.random.u32(..4) > 0), self.scope.output) {
            (Some((label, true)), _) if self.random.bool() => Some(format!("continue {label}")),
            (Some((label, _)), _) => Some(format!("break {label}")),
            (None, Some('-')) => Some("return".into()),
            (None, output) => Some(format!("return {}", self.expression(output?, 0))),
        }
    }
}
