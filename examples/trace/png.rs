//! The simplest PNG file: 8-bit colour, with no filters.

use alinea::UVec2;

/// `rgb` holds the rows from the top.
pub fn encode(rgb: &[u8], size: UVec2) -> Vec<u8> {
    let header = [&size.x.to_be_bytes()[..], &size.y.to_be_bytes(), &[8, 2, 0, 0, 0]].concat();
    let rows: Vec<u8> =
        rgb.chunks(3 * size.x as usize).flat_map(|row| [&[0], row].concat()).collect();
    let data = miniz_oxide::deflate::compress_to_vec_zlib(&rows, 6);

    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, body) in [(b"IHDR", header), (b"IDAT", data), (b"IEND", Vec::new())] {
        let named = [&name[..], &body].concat();
        file.extend((body.len() as u32).to_be_bytes());
        file.extend(&named);
        file.extend(crc(&named).to_be_bytes());
    }
    file
}

fn crc(bytes: &[u8]) -> u32 {
    let step = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    !bytes.iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step))
}
