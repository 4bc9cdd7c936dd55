//! Register programs whose inputs are variables of the caller's choosing, as a GUI's are.

use std::sync::Arc;

use super::{Op, Operator, Reg, Registers, Table, TableId, Value, run};

/// A program that folds nothing. Its first registers hold its variables, and the rest the result of
/// each op. The caller keeps their number within 16 bits.
#[derive(Clone, Debug, Default)]
pub(crate) struct VariableProgram {
    variables: usize,
    ops: Vec<Op>,
    tables: Vec<Arc<Table>>,
}

impl VariableProgram {
    pub fn new(variables: usize) -> Self {
        Self {
            variables,
            ..Self::default()
        }
    }

    pub fn variable(index: usize) -> Value {
        Value::Register(Reg(index as u16))
    }

    pub fn register_count(&self) -> usize {
        self.variables + self.ops.len()
    }

    fn push(&mut self, op: Op) -> Value {
        let result = Reg(self.register_count() as u16);
        self.ops.push(op);
        Value::Register(result)
    }

    pub fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        self.push(Op::Binary(operator, left, right))
    }

    pub fn lookup(&mut self, table: &Arc<Table>, index: Value) -> Value {
        let id = TableId(self.tables.len() as u16);
        self.tables.push(Arc::clone(table));
        self.push(Op::Lookup(id, index))
    }

    /// Runs the program, given the value of each variable.
    pub fn evaluate(&self, variables: impl Iterator<Item = f32>, registers: &mut Registers) {
        registers.0.clear();
        registers.0.extend(variables);
        registers.0.resize(self.register_count(), 0.0);
        run(&self.ops, &self.tables, &mut registers.0);
    }
}
