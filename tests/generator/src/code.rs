//! Lines of source. They print as C, indented by their braces; `fortran::layout` prints Fortran.

use std::fmt;

#[derive(Default)]
pub struct Code(Vec<String>);

impl Code {
    pub fn line(&mut self, line: impl Into<String>) {
        self.0.push(line.into());
    }

    pub fn append(&mut self, code: Code) {
        self.0.extend(code.0);
    }

    pub fn lines(&self) -> &[String] {
        &self.0
    }

    /// `head { body }`, where `head` may be empty.
    pub fn block(&mut self, head: impl fmt::Display, body: Code) {
        self.line(format!("{head} {{").trim_start());
        self.append(body);
        self.line("}");
    }

    pub fn directive(&mut self, text: impl fmt::Display) {
        self.line(format!("#pragma omp {text}"));
    }

    /// A line that the sequential build leaves out.
    pub fn openmp_only(&mut self, line: impl Into<String>) {
        self.0.extend(["#ifdef _OPENMP".into(), line.into(), "#endif".into()]);
    }
}

impl From<String> for Code {
    fn from(line: String) -> Self {
        Self(vec![line])
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut depth = 0;
        for line in &self.0 {
            depth -= usize::from(line.starts_with('}'));
            let indent = if line.is_empty() || line.starts_with('#') { 0 } else { 2 * depth };
            writeln!(f, "{:indent$}{line}", "")?;
            depth += usize::from(line.ends_with('{'));
        }
        Ok(())
    }
}
