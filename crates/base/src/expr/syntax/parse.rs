//! From tokens to a tree, by precedence climbing.

use super::lex::{ExprToken, tokens};
use super::tree::{
    Aggregate, Ast, Connective, Function, Level, Operator, Reducer, Relation, named,
};
use crate::{Error, Result, text};

/// The most characters in an expression. It also bounds the depth of `1+1+1+…`.
pub(crate) const MOST_CHARACTERS: usize = 2000;

/// The most brackets, calls and operators that can be open at once.
pub(crate) const MOST_DEPTH: usize = 100;

/// Refuses a node that can never be true or false.
pub(crate) fn require_condition(node: &Ast, source: &str) -> Result<()> {
    if node.may_be_condition() { Ok(()) } else { Err(not_a_condition(source)) }
}

/// The error for an expression that has a number or text where a condition must be.
pub(crate) fn not_a_condition(source: &str) -> Error {
    in_expression(Error::new("a number or text stands where true or false is needed"), source)
        .fix("compare it, as in a > 0 or a == 'text'")
}

/// Says which expression an error is in.
pub(crate) fn in_expression(error: Error, source: &str) -> Error {
    error.within(format!("in `{}`", text::excerpt(source)))
}

/// Parses an expression in the variables `names`, which may not take totals over rows.
pub(crate) fn parse(source: &str, names: &[&str]) -> Result<Ast> {
    let (root, _) = parse_in_scope(source, names, RowScope::OneRow)?;
    Ok(root)
}

/// Parses an expression, and gives its totals over rows separately. In the tree each total becomes
/// a variable, numbered on from the `names`.
pub(crate) fn parse_with_totals(source: &str, names: &[&str]) -> Result<(Ast, Vec<Aggregate>)> {
    parse_in_scope(source, names, RowScope::AllRows)
}

/// Which rows an expression may read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RowScope {
    OneRow,
    AllRows,
}

fn parse_in_scope(source: &str, names: &[&str], scope: RowScope) -> Result<(Ast, Vec<Aggregate>)> {
    if source.chars().nth(MOST_CHARACTERS).is_some() {
        let limit = text::grouped(MOST_CHARACTERS);
        let error = Error::limit(format!("an expression has at most {limit} characters"));
        return Err(in_expression(error.fix("shorten it"), source));
    }

    let mut tokens = tokens(source).map_err(|error| in_expression(error, source))?;
    tokens.reverse();
    let mut parser = ExprParser { tokens, names, depth: 0, scope, aggregates: Vec::new() };
    let root = parser.whole_expression().map_err(|error| in_expression(error, source))?;

    let has_valid_conditions = |tree: &Ast| tree.all_conditions(Ast::may_be_condition);
    let is_valid_total = |total: &Aggregate| {
        has_valid_conditions(&total.argument)
            && total.filter.as_ref().is_none_or(has_valid_conditions)
    };
    if !has_valid_conditions(&root) || !parser.aggregates.iter().all(is_valid_total) {
        return Err(not_a_condition(source));
    }
    Ok((root, parser.aggregates))
}

/// The state of parsing one expression.
struct ExprParser<'a> {
    /// The tokens that are not yet taken, with the next one last. Each has the text from it
    /// onwards.
    tokens: Vec<(ExprToken<'a>, &'a str)>,
    names: &'a [&'a str],
    /// The number of calls of `expression` that are under way.
    depth: usize,
    scope: RowScope,
    /// The totals over rows that have been met.
    aggregates: Vec<Aggregate>,
}

impl<'a> ExprParser<'a> {
    /// The next word or symbol; empty at a literal or the end.
    fn peek(&self) -> &'a str {
        match self.tokens.last() {
            Some((ExprToken::Word(word) | ExprToken::Symbol(word), _)) => word,
            _ => "",
        }
    }

    /// Takes the next token if it is this word or symbol, and says whether it was.
    fn take(&mut self, word: &str) -> bool {
        let is_next = self.peek().eq_ignore_ascii_case(word);
        if is_next {
            self.tokens.pop();
        }
        is_next
    }

    /// Takes a symbol that must come next.
    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    /// The error for a next token that is not the `wanted` one.
    fn expected(&self, wanted: &str) -> Error {
        let place = match self.tokens.last() {
            Some((_, rest)) => format!("before `{}`", text::excerpt(rest)),
            None => "at the end".into(),
        };
        Error::new(format!("expected {wanted} {place}"))
            .fix("write it as in abs(x - 2) < 0.5 and not y == 1")
    }

    /// An expression that uses up all the tokens.
    fn whole_expression(&mut self) -> Result<Ast> {
        let root = self.expression(Level::Or)?;
        if self.tokens.is_empty() { Ok(root) } else { Err(self.expected("an operator")) }
    }

    /// An expression whose operators bind at least as tightly as `loosest_level`.
    fn expression(&mut self, loosest_level: Level) -> Result<Ast> {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(Error::limit(format!("an expression is nested at most {MOST_DEPTH} deep"))
                .fix("use fewer brackets"));
        }
        let mut node = self.prefixed_operand(loosest_level)?;
        loop {
            let next = self.peek();
            if let Some(operator) = named(&Operator::NAMED, next)
                && operator.precedence().level >= loosest_level
            {
                node = Ast::Arithmetic(operator, self.operands(node, operator.precedence().right)?);
            } else if let Some(connective) = named(&Connective::NAMED, next)
                && connective.precedence().level >= loosest_level
            {
                node = Ast::Logic(connective, self.operands(node, connective.precedence().right)?);
            } else if loosest_level > Level::Comparison {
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

    /// A chain of comparisons, from after its `first` operand.
    fn comparison(&mut self, first: Ast) -> Result<Ast> {
        let mut rest = Vec::new();
        while let Some(relation) = named(&Relation::NAMED, self.peek()) {
            self.tokens.pop();
            rest.push((relation, self.expression(Level::Sum)?));
        }
        Ok(Ast::Compare(Box::new(first), rest))
    }

    /// The list of an `in`, from its opening bracket.
    fn membership(&mut self, item: Ast) -> Result<Ast> {
        self.expect("(")?;
        let options = self.list()?;
        self.expect(")")?;
        Ok(Ast::In(Box::new(item), options))
    }

    /// One or more expressions with commas between them.
    fn list(&mut self) -> Result<Vec<Ast>> {
        let mut items = vec![self.expression(Level::Or)?];
        while self.take(",") {
            items.push(self.expression(Level::Or)?);
        }
        Ok(items)
    }

    /// A value, a call or an expression in brackets, with any `not` or sign before it.
    fn prefixed_operand(&mut self, loosest_level: Level) -> Result<Ast> {
        if self.take("not") {
            Ok(Ast::Not(Box::new(self.expression(loosest_level.max(Level::Not))?)))
        } else if self.take("-") {
            Ok(Ast::Negate(Box::new(self.expression(Level::Sign)?)))
        } else if self.take("+") {
            self.expression(Level::Sign)
        } else if self.take("(") {
            let inner = self.expression(Level::Or)?;
            self.expect(")")?;
            Ok(inner)
        } else {
            match self.tokens.pop_if(|(token, _)| !matches!(token, ExprToken::Symbol(_))) {
                Some((ExprToken::Literal(literal), _)) => Ok(literal),
                Some((ExprToken::Word(word), _)) if self.take("(") => self.call(word),
                Some((ExprToken::Word(word), _)) => self.variable(word),
                _ => Err(self.expected("a value")),
            }
        }
    }

    /// The variable of this name, or else `true` or `false`.
    fn variable(&self, word: &str) -> Result<Ast> {
        let folded = text::fold(word);
        if let Some(slot) = self.names.iter().position(|name| text::fold(name) == folded) {
            return Ok(Ast::Variable(slot));
        }
        match named(&[("true", true), ("false", false)], word) {
            Some(truth) => Ok(Ast::Truth(truth)),
            None => Err(Error::unknown("name", word, self.names)),
        }
    }

    /// A call, from after its opening bracket. `min` and `max` are totals over rows when they have
    /// one argument, and are otherwise functions.
    fn call(&mut self, name: &str) -> Result<Ast> {
        let function = named(&Function::NAMED, name);
        let reducer = named(&Reducer::NAMED, name);
        if function.is_none() && reducer.is_none() {
            return Err(Error::unknown("function", name, &self.callable_names()));
        }

        let earlier_totals = self.aggregates.len();
        let counts_every_row = reducer == Some(Reducer::Count) && self.peek() == ")";
        let mut arguments = if counts_every_row { vec![Ast::Truth(true)] } else { self.list()? };
        if let Some(reducer) = reducer
            && self.scope == RowScope::AllRows
            && arguments.len() == 1
        {
            return self.total(reducer, arguments.remove(0), earlier_totals);
        }

        self.expect(")")?;
        let Some(function) = function else {
            return Err(Error::new(format!("`{name}` is a total over rows"))
                .fix("use it in a claim, a value or a typeset column, with one argument"));
        };
        if !function.argument_counts().contains(&arguments.len()) {
            let given = text::counted(arguments.len() as u64, "argument");
            return Err(Error::new(format!("`{name}` does not take {given}"))
                .fix(format!("write it as in {name}({})", function.example_arguments())));
        }
        Ok(Ast::Call(function, arguments))
    }

    /// A total over rows, from after its argument, before which there were `earlier_totals`. Gives
    /// the variable that stands for it.
    fn total(&mut self, reducer: Reducer, argument: Ast, earlier_totals: usize) -> Result<Ast> {
        let filter = if self.take("where") { Some(self.expression(Level::Or)?) } else { None };
        self.expect(")")?;
        if self.aggregates.len() > earlier_totals {
            return Err(
                Error::new("one total over rows is inside another").fix("keep the two apart")
            );
        }
        self.aggregates.push(Aggregate { reducer, argument, filter });
        Ok(Ast::Variable(self.names.len() + earlier_totals))
    }

    /// The names that can be called in this expression, each once.
    fn callable_names(&self) -> Vec<&'static str> {
        let mut names = Function::ALL.map(Function::name).to_vec();
        if self.scope == RowScope::AllRows {
            for name in Reducer::ALL.map(Reducer::name) {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        names
    }
}
