fn main() -> Result<(), Box<dyn std::error::Error>> {
    bnfkiln::compiler::compile(&["src/mini.bnf"])?;
    lalrpop::process_src()
}
