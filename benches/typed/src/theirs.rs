//! The syntax tree that LALRPOP builds, and its walk. Its leaves borrow their text, like ours.

use crate::Hash;

lalrpop_util::lalrpop_mod!(peer);

type Typed<'a> = (Type<'a>, &'a str);
type Boxed<'a> = Box<Expression<'a>>;

pub enum Declaration<'a> {
    Function(Typed<'a>, Vec<Typed<'a>>, Vec<Statement<'a>>),
    Struct(&'a str, Vec<Typed<'a>>),
    Variable(Statement<'a>),
}

pub enum Type<'a> {
    Plain(&'a str),
    Struct(&'a str),
    Pointer(Box<Type<'a>>),
}

pub enum Statement<'a> {
    Block(Vec<Statement<'a>>),
    Variable(Typed<'a>, Option<Boxed<'a>>),
    If(Boxed<'a>, Box<Statement<'a>>, Option<Box<Statement<'a>>>),
    While(Boxed<'a>, Box<Statement<'a>>),
    For([Option<Boxed<'a>>; 3], Box<Statement<'a>>),
    Return(Option<Boxed<'a>>),
    Jump,
    Simple(Boxed<'a>),
}

pub enum Expression<'a> {
    Binary(Boxed<'a>, &'a str, Boxed<'a>),
    Unary(&'a str, Boxed<'a>),
    Call(Boxed<'a>, Vec<Boxed<'a>>),
    Index(Boxed<'a>, Boxed<'a>),
    Member(Boxed<'a>, &'a str),
    Atom(&'a str),
}

pub fn hash(text: &str) -> Hash {
    let mut hash = Hash::default();
    let program = peer::ProgramParser::new().parse(text).unwrap();
    program.iter().for_each(|it| declaration(it, &mut hash));
    hash
}

fn declaration(own: &Declaration<'_>, hash: &mut Hash) {
    match own {
        Declaration::Function(head, parameters, body) => {
            [head].into_iter().chain(parameters).for_each(|it| typed(&it.0, it.1, hash));
            body.iter().for_each(|it| statement(it, hash));
        }
        Declaration::Struct(name, fields) => {
            hash.add(name);
            fields.iter().for_each(|it| typed(&it.0, it.1, hash));
        }
        Declaration::Variable(own) => statement(own, hash),
    }
}

fn typed(own: &Type<'_>, name: &str, hash: &mut Hash) {
    match own {
        Type::Pointer(inner) => {
            hash.add("*");
            return typed(inner, name, hash);
        }
        Type::Plain(text) | Type::Struct(text) => hash.add(text),
    }
    hash.add(name);
}

fn statement(own: &Statement<'_>, hash: &mut Hash) {
    match own {
        Statement::Block(body) => body.iter().for_each(|it| statement(it, hash)),
        Statement::Variable(head, value) => {
            typed(&head.0, head.1, hash);
            value.iter().for_each(|it| expression(it, hash));
        }
        Statement::If(test, then, otherwise) => {
            expression(test, hash);
            [then].into_iter().chain(otherwise).for_each(|it| statement(it, hash));
        }
        Statement::While(test, body) => {
            expression(test, hash);
            statement(body, hash);
        }
        Statement::For(parts, body) => {
            parts.iter().flatten().for_each(|it| expression(it, hash));
            statement(body, hash);
        }
        Statement::Return(value) => value.iter().for_each(|it| expression(it, hash)),
        Statement::Jump => hash.add("jump"),
        Statement::Simple(own) => expression(own, hash),
    }
}

fn expression(own: &Expression<'_>, hash: &mut Hash) {
    match own {
        Expression::Binary(left, operator, right) => {
            hash.add(operator);
            expression(left, hash);
            expression(right, hash);
        }
        Expression::Unary(operator, operand) => {
            hash.add(operator);
            expression(operand, hash);
        }
        Expression::Call(callee, arguments) => {
            [callee].into_iter().chain(arguments).for_each(|it| expression(it, hash))
        }
        Expression::Index(array, index) => {
            expression(array, hash);
            expression(index, hash);
        }
        Expression::Member(own, name) => {
            expression(own, hash);
            hash.add(name);
        }
        Expression::Atom(text) => hash.add(text),
    }
}
