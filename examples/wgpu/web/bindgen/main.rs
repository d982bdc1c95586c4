//! Writes the JavaScript that loads a program, and the program as a browser needs it, into a folder.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [program, folder] = &arguments[..] else {
        return Err("usage: bindgen PROGRAM.wasm FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(program).web(true)?.omit_default_module_path(false);
    Ok(bindgen.generate(folder)?)
}
