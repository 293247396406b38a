//! The format strings of `omp_capture_affinity`. This is text only, and is tested on the host.

#[cfg(target_arch = "amdgpu")]
pub mod current;

/// What a format can say about a thread.
#[derive(Clone, Copy)]
pub struct Position {
    /// `%t`
    pub team: i32,
    /// `%T`
    pub teams: i32,
    /// `%L`
    pub level: i32,
    /// `%n`
    pub thread: i32,
    /// `%N`
    pub threads: i32,
    /// `%a`
    pub ancestor: i32,
}

impl Position {
    /// The value of a field. A device has no host name, process or places to report.
    fn field(&self, name: &[u8]) -> Option<i32> {
        Some(match name {
            b"t" | b"team_num" => self.team,
            b"T" | b"num_teams" => self.teams,
            b"L" | b"nesting_level" => self.level,
            b"n" | b"thread_num" => self.thread,
            b"N" | b"num_threads" => self.threads,
            b"a" | b"ancestor_tnum" => self.ancestor,
            _ => return None,
        })
    }

    /// Writes `format` with its fields, `%[0][.][width]x` or `%[0][.][width]{name}`, filled in.
    pub fn expand(&self, mut format: &[u8], mut put: impl FnMut(u8)) {
        while let Some(&byte) = format.split_off_first() {
            if byte != b'%' || eat(&mut format, b'%') {
                put(byte);
                continue;
            }
            let (zeros, right) = (eat(&mut format, b'0'), eat(&mut format, b'.'));
            let width = take_while(&mut format, |byte| byte.is_ascii_digit())
                .iter()
                .fold(0u16, |width, digit| {
                    width.saturating_mul(10).saturating_add((digit - b'0').into())
                });
            let braced = eat(&mut format, b'{');
            let name = if braced {
                take_while(&mut format, |byte| byte != b'}')
            } else {
                format.get(..1).unwrap_or_default()
            };
            format.split_off_first();

            let (value, mut digits) = (self.field(name), itoa::Buffer::new());
            let mut text = value.map_or("undefined", |value| digits.format(value)).as_bytes();
            let padding = usize::from(width).saturating_sub(text.len());
            let zeros = zeros && right && value.is_some();
            if zeros && eat(&mut text, b'-') {
                put(b'-');
            }
            let (before, after) = if right { (padding, 0) } else { (0, padding) };
            (0..before).for_each(|_| put(if zeros { b'0' } else { b' ' }));
            text.iter().for_each(|&byte| put(byte));
            (0..after).for_each(|_| put(b' '));
        }
    }
}

fn eat(text: &mut &[u8], byte: u8) -> bool {
    text.strip_prefix(&[byte]).map(|rest| *text = rest).is_some()
}

fn take_while<'a>(text: &mut &'a [u8], wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let length = text.iter().take_while(|&&byte| wanted(byte)).count();
    text.split_off(..length).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::Position;
    use std::string::String;

    #[test]
    fn fields_are_filled_in_and_padded() {
        let position =
            Position { team: 3, teams: 40, level: 0, thread: 7, threads: 64, ancestor: -1 };
        for (format, expected) in [
            ("%t/%T %L %n/%N %a", "3/40 0 7/64 -1"),
            ("%{team_num} %{num_threads}!", "3 64!"),
            ("[%4n][%.4n][%0.4n][%0.4a][%1N]", "[7   ][   7][0007][-001][64]"),
            ("100%% %H %0.10{host}", "100% undefined  undefined"),
            ("%{thread_num", "7"),
            ("%", "undefined"),
        ] {
            let mut text = String::new();
            position.expand(format.as_bytes(), |byte| text.push(byte.into()));
            assert_eq!(text, expected, "{format}");
        }
    }
}
