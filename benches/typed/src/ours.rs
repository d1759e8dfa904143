//! The walk of the typed tree.

mod mini {
    bnfkiln::include_grammar!("mini");
}

use crate::Hash;
use mini::ast::{BaseType, Block, Declaration, Name, Program, Statement, Type, Variable, E};
use mini::{Matcher, Symbol};

pub fn hash(text: &str) -> Hash {
    let tree = Matcher::new().parse(Symbol::START, text).unwrap().unwrap();
    let mut hash = Hash::default();
    Program::cast(tree.root()).unwrap().declaration().for_each(|it| declaration(it, &mut hash));
    hash
}

fn declaration(own: Declaration<'_>, hash: &mut Hash) {
    match own {
        Declaration::Function(function) => {
            typed(function.type_(), function.name(), hash);
            let parameters = function.parameters().into_iter().flat_map(|it| it.parameter());
            parameters.for_each(|it| typed(it.type_(), it.name(), hash));
            block(function.block(), hash);
        }
        Declaration::Struct(own) => {
            hash.add(own.name().text());
            own.field().for_each(|it| typed(it.type_(), it.name(), hash));
        }
        Declaration::Variable(own) => variable(own, hash),
    }
}

fn typed(own: Type<'_>, name: Name<'_>, hash: &mut Hash) {
    match own {
        Type::Pointer(pointer) => {
            hash.add("*");
            return typed(pointer.type_(), name, hash);
        }
        Type::BaseType(BaseType::Struct(own)) => hash.add(own.name().text()),
        Type::BaseType(plain) => hash.add(plain.text()),
    }
    hash.add(name.text());
}

fn variable(own: Variable<'_>, hash: &mut Hash) {
    typed(own.type_(), own.name(), hash);
    own.e().into_iter().for_each(|it| expression(it, hash));
}

fn block(own: Block<'_>, hash: &mut Hash) {
    own.statement().for_each(|it| statement(it, hash));
}

fn statement(own: Statement<'_>, hash: &mut Hash) {
    match own {
        Statement::Block(own) => block(own, hash),
        Statement::Variable(own) => variable(own, hash),
        Statement::If(own) => {
            expression(own.e(), hash);
            statement(own.then(), hash);
            own.otherwise().into_iter().for_each(|it| statement(it, hash));
        }
        Statement::While(own) => {
            expression(own.e(), hash);
            statement(own.statement(), hash);
        }
        Statement::For(own) => {
            let parts = [own.first(), own.test(), own.step()];
            parts.into_iter().flatten().for_each(|it| expression(it, hash));
            statement(own.statement(), hash);
        }
        Statement::Return(own) => own.e().into_iter().for_each(|it| expression(it, hash)),
        Statement::Jump(_) => hash.add("jump"),
        Statement::Simple(own) => expression(own.e(), hash),
    }
}

fn expression(own: E<'_>, hash: &mut Hash) {
    match own {
        E::Binary(own) => {
            hash.add(own.op().text());
            expression(own.left(), hash);
            expression(own.right(), hash);
        }
        E::Unary(own) => {
            hash.add(own.op().text());
            expression(own.e(), hash);
        }
        E::Call(own) => {
            expression(own.callee(), hash);
            own.arguments().for_each(|it| expression(it, hash));
        }
        E::Index(own) => {
            expression(own.array(), hash);
            expression(own.index(), hash);
        }
        E::Member(own) => {
            expression(own.e(), hash);
            hash.add(own.name().text());
        }
        E::Brackets(own) => expression(own.e(), hash),
        E::Name(_) | E::Number(_) | E::String(_) => hash.add(own.text()),
    }
}
