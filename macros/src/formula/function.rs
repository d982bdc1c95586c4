//! A function on lanes: its signature, and its body.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{
    Block, Error, Expr, FnArg, Ident, ReceiverKind, Result, ReturnType, Signature, Type,
    TypeReference, parse_quote,
};

use super::borrow::Borrow;
use super::generics::{ClosureType, Parameters, Unbounded, name_anonymous_types, parameter_types};
use super::item::Formula;
use super::region::{EXPENSIVE, Output};
use super::scope::{Facts, Role};
use super::tokens::{any_tail, is_punct, may_return, refuse_conditions};
use super::types::{Chooser, borrowed_array, facts_of_type, rows};
use super::uniformity::{Level, Uniformity};
use super::{Dialect, Lowering};

/// A function on lanes, but for how it gets the mask.
///
/// The body stays out of the function that returns `impl`: the compiler checks that one early, and
/// would report a mistake in it before the same in the plain form.
pub struct Lowered {
    pub receiver: Option<TokenStream>,
    pub names: Vec<Ident>,
    pub types: Vec<TokenStream>,
    pub output: TokenStream,
    /// Its own, and not those of its `impl`.
    pub parameters: Parameters,
    /// The type of each table and closure.
    pub inferred: Vec<syn::TypeParam>,
    /// What ties a generic function's parameters to those of its plain form.
    pub plain_bound: Option<TokenStream>,
    /// The mask's variable, which `body` uses.
    pub on: Ident,
    /// The variable of the cell from which the closures that it is given take their mask.
    pub closures: Option<Ident>,
    pub body: TokenStream,
    /// The enums without whose twins it is left out.
    pub enums: Vec<Chooser>,
}

impl Lowered {
    /// Returns `first`, and then its own generic parameters.
    pub fn generics(&self, first: TokenStream) -> TokenStream {
        let (Parameters { declared, .. }, inferred) = (&self.parameters, &self.inferred);
        quote!(#first #(#declared,)* #(#inferred,)*)
    }

    pub fn bounds(&self) -> TokenStream {
        let bounds = &self.parameters.bounds;
        quote!(where #(#bounds,)*)
    }

    /// Returns the function `name`, which holds the body. `generics` come before its own.
    pub fn runner(&self, name: &Ident, generics: TokenStream, hidden: &TokenStream) -> TokenStream {
        let Self { receiver, names, types, output, on, closures, body, .. } = self;
        let (generics, bounds, closures) =
            (self.generics(generics), self.bounds(), closures.iter());
        quote! {
            #[inline(always)]
            fn #name<#generics>(#receiver #on: #hidden::On<__B>, #(#closures: &#hidden::ClosureMask<__B>,)* #(#names: #types),*)
                -> #output #bounds #body
        }
    }

    /// Returns a call of that function, from the `Caller` in the variable `__caller`.
    pub fn run(&self, name: &Ident, this: Option<TokenStream>) -> TokenStream {
        let (names, own) = (&self.names, self.parameters.names());
        let inferred = self.inferred.iter().map(|parameter| &parameter.ident);
        let back_end = (*name == "run").then(|| quote!(__B, __Site,));
        let run = quote!(Self::#name::<#back_end #(#own,)* #(#inferred),*>);
        match self.closures {
            None => quote!(#run(#this __caller.on, #(#names),*)),
            Some(_) => quote!(__caller.only(__caller.on.mask, #[inline(always)] move || {
                #run(#this __caller.on, __caller.closures, #(#names),*)
            })),
        }
    }
}

/// Whether the result is a struct that may hold a table.
fn borrows(output: &ReturnType) -> bool {
    any_tail(output, &|tail| is_punct(&tail[0], '\''))
}

impl Lowering<'_> {
    fn receiver(
        &mut self,
        this: &syn::Receiver,
        held: Option<&TokenStream>,
    ) -> Result<TokenStream> {
        let (reference, borrow) = match &this.kind {
            ReceiverKind::Value => (this.mutability.to_token_stream(), Borrow::None),
            ReceiverKind::Reference(_, _, None) => (quote!(&#held), Borrow::None),
            ReceiverKind::Reference(..) => (quote!(&mut), Borrow::Direct),
            _ => return Err(Error::new_spanned(this, "write `self`, `&self` or `&mut self`")),
        };
        let (name, is_mutable) = (this.self_token, this.mutability.is_some());
        self.declare(&name.into(), Facts { borrow, is_mutable, ..Facts::default() });
        Ok(quote!(#reference #name,))
    }

    /// Returns a parameter's type on lanes, and what is known of its variables. `held` is the lifetime of
    /// the references that the function's result may hold.
    fn parameter_type(
        &mut self,
        ty: &Type,
        held: Option<&TokenStream>,
        hidden: &TokenStream,
        inferred: &mut Vec<syn::TypeParam>,
    ) -> (TokenStream, Facts) {
        if self.parameters.is_closure(ty) {
            let is_mutable = matches!(ty, Type::Reference(borrow) if borrow.mutability.is_some());
            return (
                ty.to_token_stream(),
                Facts { role: Role::Closure, is_mutable, ..Facts::default() },
            );
        }
        let row = rows(ty).map(|row| self.lower_type(row, hidden));
        if let (Type::Reference(TypeReference { mutability: None, elem, .. }), Some(held)) =
            (ty, held)
        {
            let referent = match &row {
                Some(row) => quote!(dyn #hidden::Rows<'__e, #row, __B>),
                None => self.lower_type(elem, hidden),
            };
            return (quote!(&#held #referent), Facts { role: Role::Lent, ..Facts::default() });
        }
        let Some(row) = row else { return (self.lower_type(ty, hidden), facts_of_type(ty)) };
        let name = format_ident!("__Table{}", inferred.len());
        inferred.push(parse_quote!(#name: #hidden::Slice<__B, Item = #row>));
        (quote!(#name), facts_of_type(ty))
    }

    fn closure_bound(&mut self, closure: &ClosureType, hidden: &TokenStream) -> syn::TypeParam {
        let ClosureType { name, kind, signature } = closure;
        let inputs: Vec<_> = signature.inputs.iter().map(|input| &input.ty).collect();
        let lower = |&input: &&Type| match borrowed_array(input) {
            Some(array) => {
                let array = self.lower_type(array, hidden);
                quote!(&#array)
            }
            None if rows(input).is_some() => self.refuse(
                input,
                "a closure cannot take a table in a formula: let it capture the table",
            ),
            None => self.lower_type(input, hidden),
        };
        let inputs: Vec<_> = inputs.iter().map(lower).collect();
        let output = self.output_type(&signature.output, hidden);
        parse_quote!(#name: ::core::ops::#kind(#(#inputs),*) -> #output)
    }

    fn output_type(&mut self, output: &ReturnType, hidden: &TokenStream) -> TokenStream {
        match output {
            ReturnType::Default => quote!(()),
            ReturnType::Type(_, ty) => self.lower_type(ty, hidden),
        }
    }

    /// Returns a function's signature on lanes, with the code that its body holds.
    fn function(
        &mut self,
        signature: &Signature,
        block: &Block,
        own: &Parameters,
        hidden: &TokenStream,
    ) -> Result<Lowered> {
        self.own_name = Some(signature.ident.clone()).filter(|_| signature.receiver().is_none());
        self.takes_closures = !own.closures.is_empty();
        self.has_closures |= self.takes_closures;
        let (mut receiver, mut names, mut types) = (None, Vec::new(), Vec::new());
        let mut inferred: Vec<_> =
            own.closures.iter().map(|closure| self.closure_bound(closure, hidden)).collect();
        let (mut bindings, held) =
            (TokenStream::new(), borrows(&signature.output).then(|| quote!('__r)));
        let held = held.as_ref();
        for input in &signature.inputs {
            match input {
                FnArg::Receiver(this) => receiver = Some(self.receiver(this, held)?),
                FnArg::Typed(parameter) => {
                    let (ty, mut facts) =
                        self.parameter_type(&parameter.ty, held, hidden, &mut inferred);
                    let name = self.fresh("argument");
                    if facts.role == Role::Table {
                        let flag = self.fresh("uniformity");
                        bindings.extend(quote!(let #flag = __f::Indexed::sharing(&#name);));
                        facts.uniformity = Uniformity::flagged(&flag).and(Level::Uniform);
                    }
                    let pattern = self.bind(&parameter.pat, &facts);
                    let scattered =
                        self.scattered_parameter(parameter, block, hidden, &mut inferred);
                    let (ty, conversion) = scattered.unwrap_or((ty, TokenStream::new()));
                    bindings.extend(quote!(let #pattern = #name #conversion;));
                    types.push(ty);
                    names.push(name);
                }
            }
        }
        let output = self.output_type(&signature.output, hidden);
        self.error.take().map_or(Ok(()), Err)?;
        let kind = match &signature.output {
            ReturnType::Default => Output::Unit,
            // A table has no blank value to start from.
            given if borrows(given) && !may_return(block) => Output::Inferred,
            _ => Output::Typed(&output),
        };
        self.is_in_signature = false;
        let body = self.function_body(&Expr::Block(parse_quote!(#block)), kind);
        Ok(Lowered {
            receiver,
            names,
            types,
            output,
            parameters: own.clone(),
            inferred,
            plain_bound: own.is_generic().then(|| own.plain_function(signature)),
            on: self.fresh("on"),
            closures: self.takes_closures.then(|| self.closures.clone()),
            body: quote!(#bindings #body),
            enums: self.take_enums(),
        })
    }
}

fn check(signature: &Signature, is_associated: bool) -> Result<()> {
    let refuse = |at: &dyn ToTokens, message: &str| Err(Error::new_spanned(at, message));
    if signature.asyncness.is_some()
        || signature.abi.is_some()
        || !matches!(signature.safety, syn::Safety::Default)
    {
        refuse(&signature.ident, "a formula is a plain `fn`: not `async`, `unsafe` or `extern`")
    } else if any_tail(&signature.output, &|tail| is_punct(&tail[0], '&')) {
        refuse(&signature.output, "a formula cannot return a reference: return a copy, or an index")
    } else if borrows(&signature.output)
        && parameter_types(signature).any(|ty| rows(ty).is_some())
        && (!is_associated || signature.receiver().is_some())
    {
        refuse(
            &signature.output,
            "to return a struct that holds a table, write an associated function such as `Scene::new`",
        )
    } else {
        Ok(())
    }
}

impl Formula {
    /// `outer` has the parameters of the function's `impl`, if it has one.
    pub(super) fn lower(
        &self,
        signature: &Signature,
        block: &Block,
        outer: Option<&Parameters>,
    ) -> Result<Lowered> {
        check(signature, outer.is_some())?;
        let (library, mut signature) = (&self.library, signature.clone());
        name_anonymous_types(&mut signature);
        let block = &mut block.clone();
        Unbounded.visit_signature_mut(&mut signature);
        Unbounded.visit_block_mut(block);
        let block = &*block;
        let own = Parameters::of(&signature.generics, library)?;
        let mut all = own.clone();
        if let Some(outer) = outer {
            all.declared.extend(outer.declared.clone());
            all.numbers.extend(outer.numbers.clone());
        }
        let dialect =
            if all.declared.is_empty() { Dialect::Formula } else { Dialect::GenericFormula };
        let hidden = quote!(#library::__private::formula);
        let (lowered, lowering) = Lowering::run(dialect, &self.hints, |lowering| {
            (lowering.parameters, lowering.is_in_signature) = (all.clone(), true);
            lowering.function(&signature, block, &own, &hidden)
        });
        let lowered = lowered?;
        let Lowered { on, output, body, .. } = &lowered;
        let is_short = lowering.guarded_calls == 0 && lowering.cost < 3 * EXPENSIVE;
        let inside = if is_short { quote!(inlined) } else { quote!(inside) };
        // With its signature intact, the function's callers report nothing more.
        let body = refuse_conditions(quote!(#signature #block))
            .and_then(|()| lowering.finish(library, on, body));
        let body = body.map_or_else(
            Error::into_compile_error,
            |body| quote!(#on.#inside(#[inline(always)] move || -> #output #body)),
        );
        Ok(Lowered { body: quote!({ #body }), ..lowered })
    }
}
