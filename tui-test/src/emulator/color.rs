//! The ways to write a colour in OSC 4 and 10 to 12, which are those of X11.

/// The X11 names that programs use. `gray0` to `gray100` are computed.
const NAMES: [(&str, u32); 36] = [
    ("black", 0x000000),
    ("blue", 0x0000ff),
    ("brown", 0xa52a2a),
    ("coral", 0xff7f50),
    ("cyan", 0x00ffff),
    ("darkblue", 0x00008b),
    ("darkcyan", 0x008b8b),
    ("darkgray", 0xa9a9a9),
    ("darkgreen", 0x006400),
    ("darkmagenta", 0x8b008b),
    ("darkorange", 0xff8c00),
    ("darkred", 0x8b0000),
    ("dimgray", 0x696969),
    ("gold", 0xffd700),
    ("gray", 0xbebebe),
    ("green", 0x00ff00),
    ("ivory", 0xfffff0),
    ("lightblue", 0xadd8e6),
    ("lightcyan", 0xe0ffff),
    ("lightgray", 0xd3d3d3),
    ("lightgreen", 0x90ee90),
    ("lightyellow", 0xffffe0),
    ("magenta", 0xff00ff),
    ("maroon", 0xb03060),
    ("navy", 0x000080),
    ("orange", 0xffa500),
    ("pink", 0xffc0cb),
    ("purple", 0xa020f0),
    ("red", 0xff0000),
    ("salmon", 0xfa8072),
    ("skyblue", 0x87ceeb),
    ("steelblue", 0x4682b4),
    ("turquoise", 0x40e0d0),
    ("violet", 0xee82ee),
    ("white", 0xffffff),
    ("yellow", 0xffff00),
];

/// Reads `#rgb` or `rgb:r/g/b` with 1 to 4 digits a channel, `rgbi:r/g/b` with fractions, or a name.
pub(super) fn parse(spec: &str) -> Option<[u8; 3]> {
    let spec = spec.to_ascii_lowercase();
    if let Some(digits) = spec.strip_prefix('#').filter(|it| it.len() % 3 == 0) {
        let len = digits.len() / 3;
        // Here the digits are the high bits, so `#fff` is not quite white.
        let channel = |n: usize| {
            let (value, bits) = hex(digits.get(n * len..(n + 1) * len)?)?;
            Some((value << 8 >> bits) as u8)
        };
        return Some([channel(0)?, channel(1)?, channel(2)?]);
    }
    let Some((space, channels)) = spec.split_once(':') else {
        return named(&spec.replace(' ', "").replace("grey", "gray"));
    };
    let channel = |text: &str| match space {
        "rgb" => hex(text).map(|(value, bits)| ((value * 0xffff / ((1 << bits) - 1)) >> 8) as u8),
        "rgbi" => fraction(text.parse().ok()?),
        _ => None,
    };
    let channels: Option<Vec<u8>> = channels.splitn(4, '/').map(channel).collect();
    channels?.try_into().ok()
}

/// The value of 1 to 4 digits, and how many bits they hold.
fn hex(digits: &str) -> Option<(u32, usize)> {
    let value = u32::from_str_radix(digits, 16).ok()?;
    (digits.len() <= 4 && !digits.starts_with('+')).then_some((value, 4 * digits.len()))
}

fn fraction(value: f64) -> Option<u8> {
    (0.0..=1.0)
        .contains(&value)
        .then(|| (value * 255.0).round() as u8)
}

fn named(name: &str) -> Option<[u8; 3]> {
    if let Some(percent) = name
        .strip_prefix("gray")
        .and_then(|it| it.parse::<u8>().ok())
    {
        return fraction(f64::from(percent) * 2.55 / 255.0).map(|level| [level; 3]);
    }
    let [_, r, g, b] = NAMES.iter().find(|it| it.0 == name)?.1.to_be_bytes();
    Some([r, g, b])
}
