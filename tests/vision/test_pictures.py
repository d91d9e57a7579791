import io

import numpy as np
import pytest
from PIL import Image

from companion.errors import BadInput
from companion.vision import pictures
from companion.vision.pictures import load_picture, save_picture

ORIENTATION = 0x0112
RGB = np.kron([[[220, 30, 30], [30, 200, 30], [30, 30, 220]], [[250] * 3, [128] * 3, [10] * 3]], np.ones((32, 32, 1)))
PHOTO = Image.fromarray(RGB.astype(np.uint8))


def assert_is_the_photo(image):
    assert (image.shape, image.dtype) == (RGB.shape, np.uint8)
    assert np.abs(image[16::32, 16::32, ::-1] - RGB[16::32, 16::32]).max() < 12


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "IMG_1.HEIC", "a.webp", "a.tiff", "a.bmp", "a.gif", "Zoë 夜 1.jpg"])
def test_each_format_gives_the_same_picture(tmp_path, name):
    PHOTO.save(tmp_path / name)
    assert_is_the_photo(load_picture(tmp_path / name))
    assert_is_the_photo(load_picture((tmp_path / name).read_bytes()))


@pytest.mark.parametrize("ending", ["jpg", "heic", "png"])
@pytest.mark.parametrize(("orientation", "stored_turn"), [(3, 180), (6, 90), (8, 270)])
def test_a_photo_is_turned_as_its_exif_data_asks(tmp_path, ending, orientation, stored_turn):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    PHOTO.rotate(stored_turn, expand=True).save(tmp_path / f"a.{ending}", exif=exif.tobytes())
    assert_is_the_photo(load_picture(tmp_path / f"a.{ending}"))


def test_the_content_counts_and_not_the_ending(tmp_path):
    PHOTO.save(tmp_path / "a.jpg", format="HEIF")
    assert_is_the_photo(load_picture(tmp_path / "a.jpg"))


def test_cmyk_and_a_phones_two_picture_jpeg(tmp_path):
    PHOTO.convert("CMYK").save(tmp_path / "print.jpg")
    PHOTO.save(tmp_path / "depth.jpg", format="MPO", save_all=True, append_images=[PHOTO.rotate(180)])
    assert_is_the_photo(load_picture(tmp_path / "print.jpg"))
    assert_is_the_photo(load_picture(tmp_path / "depth.jpg"))


def test_sixteen_bit_grey_keeps_its_shades(tmp_path):
    Image.fromarray(np.full((32, 32), 100 * 257, np.uint16)).save(tmp_path / "a.png")
    assert (load_picture(tmp_path / "a.png") == 100).all()


def test_what_is_transparent_shows_the_backdrop_and_not_hidden_colours(tmp_path):
    cut_out = PHOTO.convert("RGBA")
    cut_out.paste((220, 30, 30, 0), (0, 0, 32, 32))
    cut_out.save(tmp_path / "a.png")
    image = load_picture(tmp_path / "a.png")
    assert (tuple(image[16, 16]), tuple(image[16, 48])) == (pictures.BACKDROP, (30, 200, 30))


@pytest.mark.parametrize("ending", ["jpg", "png", "heic"])
def test_a_cut_off_photo_is_refused(tmp_path, ending):
    path = tmp_path / f"a.{ending}"
    PHOTO.resize((960, 640), Image.Resampling.BICUBIC).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(BadInput, match="damaged or cut off"):
        load_picture(path)


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b"%PDF-1.7 a scan", "not a picture")])
def test_what_is_no_picture_is_refused(content, cause):
    with pytest.raises(BadInput, match=cause):
        load_picture(content)


def test_a_huge_picture_is_refused_by_its_header_and_a_speck_too(tmp_path):
    PHOTO.save(tmp_path / "a.bmp")
    header = bytearray((tmp_path / "a.bmp").read_bytes())
    header[18:26] = (30_000).to_bytes(4, "little") * 2
    with pytest.raises(BadInput, match="30000 by 30000 pixels; the most"):
        load_picture(bytes(header))
    PHOTO.resize((1, 1)).save(tmp_path / "speck.png")
    with pytest.raises(BadInput, match="too small"):
        load_picture(tmp_path / "speck.png")


def test_saving_takes_accents_and_refuses_an_unknown_ending(tmp_path):
    image = np.ascontiguousarray(np.asarray(PHOTO)[..., ::-1])
    save_picture(tmp_path / "Zoë.PNG", image)
    assert_is_the_photo(load_picture(tmp_path / "Zoë.PNG"))
    with pytest.raises(BadInput, match="ending"):
        save_picture(tmp_path / "a.txt", image)


def test_a_jpeg_with_no_end_marker_is_read_as_a_viewer_shows_it():
    noise = np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8)
    Image.fromarray(noise).save(whole := io.BytesIO(), "JPEG")
    assert np.array_equal(load_picture(whole.getvalue()[:-2]), load_picture(whole.getvalue()))
    with pytest.raises(BadInput, match="cut off"):
        load_picture(whole.getvalue()[:-500])


def test_a_large_photo_is_shrunk_as_it_is_read():
    Image.new("RGB", (1600, 1200)).save(photo := io.BytesIO(), "JPEG")
    assert load_picture(photo.getvalue(), longest=410).shape == (300, 400, 3)
