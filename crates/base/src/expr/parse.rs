//! From tokens to a tree, by precedence climbing.

use super::lex::{Token, tokens};
use super::tree::{
    Aggregate, Ast, Connective, Function, Level, Operator, Reducer, Relation, named,
};
use crate::{Error, Result, text};

/// The most characters in an expression. It also bounds the depth of `1+1+1+…`.
pub(super) const LONGEST: usize = 2000;

/// The most brackets, calls and operators that can be open at once.
pub(super) const DEEPEST: usize = 100;

pub(super) fn require_condition(node: &Ast, source: &str) -> Result<()> {
    if node.is_condition(true) { Ok(()) } else { Err(not_a_condition(source)) }
}

pub(super) fn not_a_condition(source: &str) -> Error {
    blame(Error::new("a number or text stands where true or false is needed"), source)
        .fix("compare it, as in a > 0 or a == 'text'")
}

/// Says which expression an error is in.
pub(super) fn blame(error: Error, source: &str) -> Error {
    error.within(format!("in `{}`", text::excerpt(source)))
}

/// If totals over rows are allowed, each becomes a variable, numbered on from the `names`.
pub(super) fn parse(
    source: &str,
    names: &[&str],
    totals_allowed: bool,
) -> Result<(Ast, Vec<Aggregate>)> {
    if source.chars().nth(LONGEST).is_some() {
        let limit = text::grouped(LONGEST);
        let error = Error::new(format!("an expression has at most {limit} characters"));
        return Err(blame(error.fix("shorten it"), source));
    }
    let mut tokens = tokens(source).map_err(|error| blame(error, source))?;
    tokens.reverse();
    let mut parser = Parser { tokens, names, depth: 0, totals_allowed, aggregates: Vec::new() };
    let root = parser.whole().map_err(|error| blame(error, source))?;
    let mut sound = true;
    let mut check = |node: &Ast| sound &= node.conditions().iter().all(|c| c.is_condition(true));
    root.visit(&mut check);
    for aggregate in &parser.aggregates {
        for n in aggregate.filter.iter().chain([&aggregate.argument]) {
            n.visit(&mut check);
        }
    }
    if sound { Ok((root, parser.aggregates)) } else { Err(not_a_condition(source)) }
}

struct Parser<'a> {
    /// Those not yet taken, last first.
    tokens: Vec<(Token<'a>, &'a str)>,
    names: &'a [&'a str],
    depth: usize,
    totals_allowed: bool,
    aggregates: Vec<Aggregate>,
}

impl<'a> Parser<'a> {
    /// The next word or symbol; empty at a literal or the end.
    fn peek(&self) -> &'a str {
        match self.tokens.last() {
            Some((Token::Word(word) | Token::Symbol(word), _)) => word,
            _ => "",
        }
    }

    fn take(&mut self, word: &str) -> bool {
        self.peek().eq_ignore_ascii_case(word) && self.tokens.pop().is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, wanted: &str) -> Error {
        let place = match self.tokens.last() {
            Some((_, rest)) => format!("before `{}`", text::excerpt(rest)),
            None => "at the end".into(),
        };
        Error::new(format!("expected {wanted} {place}"))
            .fix("write it as in abs(x - 2) < 0.5 and not y == 1")
    }

    fn whole(&mut self) -> Result<Ast> {
        let root = self.expression(Level::Or)?;
        if self.tokens.is_empty() { Ok(root) } else { Err(self.expected("an operator")) }
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn expression(&mut self, least: Level) -> Result<Ast> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Error::new(format!("an expression is nested at most {DEEPEST} deep"))
                .fix("use fewer brackets"));
        }
        let mut node = self.prefixed(least)?;
        loop {
            let next = self.peek();
            if let Some(operator) = named(&Operator::NAMED, next).filter(|o| o.levels()[0] >= least)
            {
                node = Ast::Arithmetic(operator, self.operands(node, operator.levels()[2])?);
            } else if let Some(connective) =
                named(&Connective::NAMED, next).filter(|c| c.levels()[0] >= least)
            {
                node = Ast::Logic(connective, self.operands(node, connective.levels()[2])?);
            } else if least > Level::Comparison {
                break;
            } else if named(&Relation::NAMED, next).is_some() {
                node = self.comparison(node)?;
            } else if self.take("in") {
                node = self.membership(node)?;
            } else if self.take("not") {
                self.expect("in")?;
                node = Ast::Not(Box::new(self.membership(node)?));
            } else {
                break;
            }
        }
        self.depth -= 1;
        Ok(node)
    }

    /// Steps over an operator and reads its right operand.
    fn operands(&mut self, left: Ast, right: Level) -> Result<Box<[Ast; 2]>> {
        self.tokens.pop();
        Ok(Box::new([left, self.expression(right)?]))
    }

    fn comparison(&mut self, first: Ast) -> Result<Ast> {
        let mut rest = Vec::new();
        while let Some(relation) = named(&Relation::NAMED, self.peek()) {
            self.tokens.pop();
            rest.push((relation, self.expression(Level::Sum)?));
        }
        Ok(Ast::Compare(Box::new(first), rest))
    }

    fn membership(&mut self, item: Ast) -> Result<Ast> {
        self.expect("(")?;
        let options = self.list()?;
        self.expect(")")?;
        Ok(Ast::In(Box::new(item), options))
    }

    fn list(&mut self) -> Result<Vec<Ast>> {
        let mut items = vec![self.expression(Level::Or)?];
        while self.take(",") {
            items.push(self.expression(Level::Or)?);
        }
        Ok(items)
    }

    fn prefixed(&mut self, least: Level) -> Result<Ast> {
        if self.take("not") {
            Ok(Ast::Not(Box::new(self.expression(least.max(Level::Not))?)))
        } else if self.take("-") {
            Ok(Ast::Negate(Box::new(self.expression(Level::Sign)?)))
        } else if self.take("+") {
            self.expression(Level::Sign)
        } else if self.take("(") {
            let inner = self.expression(Level::Or)?;
            self.expect(")").map(|()| inner)
        } else {
            match self.tokens.pop_if(|(token, _)| !matches!(token, Token::Symbol(_))) {
                Some((Token::Literal(literal), _)) => Ok(literal),
                Some((Token::Word(word), _)) if self.take("(") => self.call(word),
                Some((Token::Word(word), _)) => self.variable(word),
                _ => Err(self.expected("a value")),
            }
        }
    }

    fn variable(&self, word: &str) -> Result<Ast> {
        let folded = text::fold(word);
        let slot = self.names.iter().position(|name| text::fold(name) == folded);
        let truth = || named(&[("true", true), ("false", false)], word).map(Ast::Truth);
        slot.map(Ast::Variable)
            .or_else(truth)
            .ok_or_else(|| Error::unknown("name", word, self.names))
    }

    /// A call, from after its opening bracket.
    fn call(&mut self, name: &str) -> Result<Ast> {
        let function = named(&Function::NAMED, name);
        let total = named(&Reducer::NAMED, name);
        if function.is_none() && total.is_none() {
            let totals =
                Reducer::ALL.map(Reducer::name).into_iter().filter(|_| self.totals_allowed);
            let mut known = Function::ALL.map(Function::name).to_vec();
            known.extend(totals.filter(|name| named(&Function::NAMED, name).is_none()));
            return Err(Error::unknown("function", name, &known));
        }
        let earlier_aggregates = self.aggregates.len();
        let counts_every_row = total == Some(Reducer::Count) && self.peek() == ")";
        let mut arguments = if counts_every_row { vec![Ast::Truth(true)] } else { self.list()? };
        let total = total.filter(|_| self.totals_allowed && arguments.len() == 1);
        let filtered = total.is_some() && self.take("where");
        let filter = filtered.then(|| self.expression(Level::Or)).transpose()?;
        self.expect(")")?;
        match (total, function) {
            (Some(_), _) if self.aggregates.len() > earlier_aggregates => {
                Err(Error::new("one total over rows is inside another").fix("keep the two apart"))
            }
            (Some(total), _) => {
                self.aggregates.push(Aggregate { total, argument: arguments.remove(0), filter });
                Ok(Ast::Variable(self.names.len() + earlier_aggregates))
            }
            (None, Some(function)) => match function.arguments() {
                (allowed, _) if allowed.contains(&arguments.len()) => {
                    Ok(Ast::Call(function, arguments))
                }
                (_, example) => {
                    let given = text::counted(arguments.len() as u64, "argument");
                    Err(Error::new(format!("`{name}` does not take {given}"))
                        .fix(format!("write it as in {name}({example})")))
                }
            },
            (None, None) => Err(Error::new(format!("`{name}` is a total over rows"))
                .fix("use it in a claim, a value or a typeset column, with one argument")),
        }
    }
}
