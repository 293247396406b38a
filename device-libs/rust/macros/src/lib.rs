//! The `#[kernel]` attribute. Use it through `gcnrt-device`, which has its documentation.
//!
//! ```
//! use gcnrt_device::{Output, kernel};
//!
//! #[kernel]
//! fn fill(value: u32, out: Output<u32>) {
//!     out.into_iter().for_each(|(_, element)| *element = value);
//! }
//!
//! // On the host, the name is a function that describes the kernel.
//! assert_eq!(fill().name, "fill");
//! assert!(fill().signature.ends_with("::fill(u32,Output<u32>)"));
//! ```

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Error, FnArg, GenericArgument, Ident, ItemFn, PathArguments, Result, ReturnType, Safety,
    Signature, Type, Visibility,
};

/// The most parameters for which the host has a tuple.
const MAX_PARAMETERS: usize = 16;

/// The types that rustc passes to a kernel as they are.
const NUMBERS: [&str; 12] =
    ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "usize", "isize", "f32", "f64"];

/// Makes a function a kernel.
#[proc_macro_attribute]
pub fn kernel(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    expand(options.into(), item.into()).unwrap_or_else(Error::into_compile_error).into()
}

fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    refuse_if(!options.is_empty(), &options, "`#[kernel]` takes no options")?;
    let mut body: ItemFn = syn::parse2(item)?;
    check(&body.sig)?;
    let parameters = body.sig.inputs.iter().enumerate().map(Parameter::new);
    let parameters = parameters.collect::<Result<Vec<_>>>()?;
    let list = |part: fn(&Parameter) -> &TokenStream| {
        let parts = parameters.iter().map(part);
        quote!(#(#parts,)*)
    };
    let (markers, raw, arguments) = (list(|p| &p.marker), list(|p| &p.raw), list(|p| &p.argument));

    let ident = body.sig.ident.clone();
    let name = ident.unraw().to_string();
    let types: Vec<_> = parameters.iter().map(|parameter| parameter.text.as_str()).collect();
    let signature = format!("::{name}({})", types.join(","));
    let signature = quote!(::core::concat!(::core::module_path!(), #signature));

    // The function moves inside the one that describes it, where the host cannot call it. It is
    // still compiled there, so that `cargo check` and editors see it.
    let visibility = std::mem::replace(&mut body.vis, Visibility::Inherited);
    let docs: Vec<_> = body.attrs.extract_if(.., |attr| attr.path().is_ident("doc")).collect();
    Ok(quote! {
        #(#docs)*
        #[allow(dead_code, clippy::type_complexity)]
        #visibility const fn #ident() -> ::gcnrt_device::__macro::Entry<(#markers)> {
            #[allow(dead_code, clippy::too_many_arguments)]
            #body
            ::gcnrt_device::__export_kernel!(#name, #signature, (#raw) #ident(#arguments));
            ::gcnrt_device::__macro::Entry {
                name: #name,
                signature: #signature,
                parameters: ::core::marker::PhantomData,
            }
        }
    })
}

fn check(signature: &Signature) -> Result<()> {
    let Signature { asyncness, safety, abi, generics, inputs, output, .. } = signature;
    refuse_if(asyncness.is_some(), asyncness, "a kernel cannot be `async`")?;
    refuse_if(abi.is_some(), abi, "a kernel cannot be `extern`")?;
    refuse_if(
        !matches!(safety, Safety::Default),
        signature,
        "launching is safe, so a kernel cannot be `unsafe`; use an `unsafe` block inside it",
    )?;
    refuse_if(
        !generics.params.is_empty(),
        generics,
        "a kernel cannot be generic; call a generic function from one kernel for each type",
    )?;
    refuse_if(
        !matches!(output, ReturnType::Default),
        output,
        "a kernel returns nothing; write its results to an `Output<T>`",
    )?;
    let too_many = format!("a kernel has at most {MAX_PARAMETERS} parameters; pass a structure");
    refuse_if(inputs.len() > MAX_PARAMETERS, inputs, &too_many)
}

fn refuse_if(wrong: bool, place: impl ToTokens, message: &str) -> Result<()> {
    if wrong { Err(Error::new_spanned(place, message)) } else { Ok(()) }
}

/// The code for one of a kernel's parameters.
struct Parameter {
    /// Its type, without spaces.
    text: String,
    /// How the host passes it.
    marker: TokenStream,
    /// The parameters of the exported function that carry it.
    raw: TokenStream,
    /// What makes it from those.
    argument: TokenStream,
}

impl Parameter {
    fn new((index, input): (usize, &FnArg)) -> Result<Self> {
        let FnArg::Typed(input) = input else {
            return Err(Error::new_spanned(input, "a kernel cannot be a method"));
        };
        let ty = &*input.ty;
        let text: String = ty.to_token_stream().to_string().split_whitespace().collect();
        let local = |name| format_ident!("{name}_{index}", span = Span::mixed_site());
        let (value, length) = (local("__value"), local("__length"));
        let support = quote!(::gcnrt_device::__macro);
        // A type that is not allowed is reported where the user wrote it.
        let at_type = |name| Ident::new(name, ty.span());
        Ok(match slice(ty)? {
            None if NUMBERS.contains(&text.as_str()) => {
                let (marker, raw) = (quote!(#support::Value<#ty>), quote!(#value: #ty));
                Self { text, marker, raw, argument: quote!(#value) }
            }
            None => {
                let (marker, copy) = (quote!(#support::Copied<#ty>), at_type("copy"));
                let argument = quote!(unsafe { #support::#copy::<#ty>(#value) });
                Self { text, marker, raw: quote!(#value: *const u8), argument }
            }
            Some((access, element)) => {
                let (marker, lend) = (quote!(#support::#access<#element>), at_type("lend"));
                let argument = quote!(unsafe { #support::#lend::<#marker, #ty>(&#value, #length) });
                Self { text, marker, raw: quote!(#value: *mut u8, #length: usize), argument }
            }
        })
    }
}

/// The marker and the element of a parameter that is written as a slice. This goes by names alone;
/// `lend` then has the compiler confirm it.
fn slice(ty: &Type) -> Result<Option<(TokenStream, &Type)>> {
    let written = |element| (quote!(Write), element);
    let Type::Reference(reference) = ungrouped(ty) else {
        return Ok(type_argument(ty, "Output").map(written));
    };
    let aliased = "every thread would hold this `&mut`; take an `Output<T>` to write a thread's own \
        elements, or a `&[Shared<T>]` to write any";
    refuse_if(reference.mutability.is_some(), ty, aliased)?;
    let Type::Slice(slice) = ungrouped(&reference.elem) else {
        return Err(Error::new_spanned(ty, "a kernel takes this by value, or in a slice"));
    };
    Ok(Some(type_argument(&slice.elem, "Shared").map_or((quote!(Read), &slice.elem), written)))
}

/// The `T` of `name<T>`.
fn type_argument<'a>(ty: &'a Type, name: &str) -> Option<&'a Type> {
    let Type::Path(path) = ungrouped(ty) else { return None };
    let end = path.path.segments.last().filter(|end| end.ident == name)?;
    let PathArguments::AngleBracketed(arguments) = &end.arguments else { return None };
    let GenericArgument::Type(argument) = arguments.args.last()? else { return None };
    Some(argument)
}

/// Looks through the invisible brackets around what another macro passed on as a `$type:ty`.
fn ungrouped(ty: &Type) -> &Type {
    if let Type::Group(group) = ty { ungrouped(&group.elem) } else { ty }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_a_kernel_is_refused_with_the_reason() {
        let seventeen = format!("fn k({}) {{}}", "_: u32,".repeat(17));
        for (item, reason) in [
            ("fn k(out: &mut [f32]) {}", "take an `Output<T>`"),
            ("fn k(x: &f32) {}", "by value, or in a slice"),
            ("fn k<T>(value: T) {}", "cannot be generic"),
            ("fn k() -> u32 { 0 }", "returns nothing"),
            ("async fn k() {}", "cannot be `async`"),
            ("unsafe fn k() {}", "cannot be `unsafe`"),
            ("extern \"C\" fn k() {}", "cannot be `extern`"),
            ("fn k(&self) {}", "cannot be a method"),
            ("struct K;", "expected `fn`"),
            (&seventeen, "at most 16 parameters"),
        ] {
            let error = expand(TokenStream::new(), item.parse().unwrap()).unwrap_err().to_string();
            assert!(error.contains(reason), "{item}: {error}");
        }
        let error = expand(quote!(fast), "fn k() {}".parse().unwrap()).unwrap_err();
        assert_eq!(error.to_string(), "`#[kernel]` takes no options");
    }
}
