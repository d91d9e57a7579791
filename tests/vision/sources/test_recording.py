import itertools
import threading
from datetime import UTC, datetime
from fractions import Fraction

import av
import numpy as np
import pytest

from companion.errors import BadInput
from companion.vision.sources import base, open_source, recording
from tests.vision.sources.films import SIZE, steady, time_shown, write_film


def frames_of(path):
    with open_source(str(path)) as source:
        return list(source)


def assert_plays(path, seconds=2.0, size=SIZE):
    """Upright, at its full size, about 15 frames a second, and each frame at the time that it shows."""
    frames = frames_of(path)
    assert frames[0].image.shape == (size[1], size[0], 3)
    assert [time_shown(frame.image) for frame in frames] == pytest.approx([frame.t for frame in frames], abs=0.02)
    assert len(frames) == pytest.approx(seconds * 15, abs=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("plain.mp4", {}),
        ("iphone.MOV", {"codec": "libx265"}),
        ("ten-bit.mov", {"codec": "libx265", "pixels": "yuv420p10le"}),
        ("vp8.webm", {"codec": "libvpx"}),
        ("vp9.webm", {"codec": "libvpx-vp9"}),
        ("browser-with-no-length.webm", {"codec": "libvpx", "options": {"live": "1"}}),
        ("webcam.mkv", {"codec": "mjpeg", "pixels": "yuvj420p"}),
        ("mjpeg.mov", {"codec": "mjpeg", "pixels": "yuvj422p"}),
        ("camcorder-with-a-late-clock.ts", {"starts_at": 3600}),
        ("Zoë's Spieleabend 100%d 夜.mp4", {}),
    ],
)
def test_each_format_gives_the_same_frames_at_the_same_times(tmp_path, name, form):
    assert_plays(write_film(tmp_path / name, steady(2), **form))


def test_bare_mjpeg_has_no_clock_and_plays_at_25_frames_a_second(tmp_path):
    assert_plays(write_film(tmp_path / "a.mjpeg", steady(2, 25), codec="mjpeg", pixels="yuvj420p", rate=25))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_portrait_and_rotated_video_comes_out_upright(tmp_path, rotation):
    assert_plays(write_film(tmp_path / "a.mov", steady(2), size=(240, 320), rotation=rotation), size=(240, 320))


@pytest.mark.parametrize("rate", [20, 24, 30, 60])
def test_fast_video_is_thinned_to_15_frames_a_second(tmp_path, rate):
    assert_plays(write_film(tmp_path / "a.mp4", steady(2, rate), rate=rate))


def test_slow_video_keeps_every_frame(tmp_path):
    frames = frames_of(write_film(tmp_path / "a.mp4", steady(2, 10), rate=10))
    assert [frame.t for frame in frames] == pytest.approx(steady(2, 10))


@pytest.mark.slow
def test_4k_at_60_frames_a_second(tmp_path):
    assert_plays(write_film(tmp_path / "a.mp4", steady(0.15, 60), size=(3840, 2160), rate=60), 0.15, (3840, 2160))


def test_a_variable_frame_rate_goes_by_the_clock_not_the_count(tmp_path):
    times = [*steady(1, 60), *(1 + t for t in steady(1, 6)), *(2 + t for t in steady(1, 30))]
    frames = frames_of(write_film(tmp_path / "a.mp4", times, rate=30))
    assert [time_shown(frame.image) for frame in frames] == pytest.approx([frame.t for frame in frames], abs=0.02)
    assert frames[-1].t > 2.9


def test_a_still_picture_that_the_recorder_left_out_is_repeated(tmp_path):
    frames = frames_of(write_film(tmp_path / "a.mp4", [0, 0.1, 0.2, 2.2, 2.3]))
    held = [frame for frame in frames if 0.21 < frame.t < 2.19]
    assert len(held) > 25
    assert {time_shown(frame.image) for frame in held} == {0.2}


def test_time_runs_on_across_joined_recordings(tmp_path):
    part = write_film(tmp_path / "part.ts", steady(1)).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part + part)
    assert [frame.t for frame in frames_of(tmp_path / "joined.ts")] == pytest.approx(steady(2), abs=0.02)


@pytest.mark.parametrize(("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {})])
def test_a_cut_off_recording_plays_as_far_as_it_goes_and_says_so(tmp_path, name, options):
    path = write_film(tmp_path / name, steady(10), options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with open_source(str(path)) as source:
        assert 2 < list(source)[-1].t < 6
        assert "cut off" in source.status


def test_a_damaged_stretch_is_skipped(tmp_path):
    path = write_film(tmp_path / "a.mp4", steady(10))
    data = bytearray(path.read_bytes())
    data[len(data) // 3 : len(data) // 3 + 1500] = bytes(1500)
    path.write_bytes(data)
    last = frames_of(path)[-1]
    assert time_shown(last.image) == pytest.approx(last.t, abs=0.02)
    assert last.t > 9.8


def test_a_recording_cut_off_before_its_index_is_refused(tmp_path):
    path = write_film(tmp_path / "a.mp4", steady(4))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(BadInput, match="cut off before"):
        open_source(str(path))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", b"", "is empty"),
        ("a.mp4", np.random.default_rng(0).bytes(5000), "not a video"),
        ("notes.txt", b"Ann won.\n" * 500, "is text"),
        ("playlist.mp4", b"ffconcat version 1.0\nfile other.mp4\n\x00", "is text"),
        ("table.JPG", b"\xff\xd8\xff", "is a picture"),
    ],
    ids=["empty", "noise", "text", "playlist", "picture"],
)
def test_what_is_no_video_is_refused_with_its_cause_and_nothing_else(tmp_path, capfd, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        open_source(str(tmp_path / name))
    assert capfd.readouterr().err == ""


def test_sound_alone_is_refused(tmp_path):
    with av.open(str(tmp_path / "a.m4a"), "w") as file:
        stream = file.add_stream("aac", rate=8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), format="fltp", layout="mono")
        silence.sample_rate = 8000
        file.mux([*stream.encode(silence), *stream.encode()])
    with pytest.raises(BadInput, match="holds no video"):
        open_source(str(tmp_path / "a.m4a"))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(BadInput, match=r"nothing\.mp4 does not exist"):
        open_source(str(tmp_path / "nothing.mp4"))
    with pytest.raises(BadInput, match="is a folder"):
        open_source(str(tmp_path))


def test_too_long_and_too_large_are_refused_at_opening(tmp_path, monkeypatch):
    with pytest.raises(BadInput, match=f"the most is {recording.MAX_HOURS}"):
        open_source(str(write_film(tmp_path / "long.mkv", [0, 0.1, 25 * 3600])))
    monkeypatch.setattr(base, "MAX_FRAME_PIXELS", 1000)
    with pytest.raises(BadInput, match="320 by 176 pixels"):
        open_source(str(write_film(tmp_path / "large.mp4", steady(1))))


def test_a_second_loop_goes_on_and_progress_follows(tmp_path):
    with open_source(str(write_film(tmp_path / "a.mp4", steady(2)))) as source:
        first = list(itertools.islice(source, 16))
        assert (source.seconds, source.progress) == pytest.approx((2, 0.5), abs=0.05)
        assert [frame.t for frame in first + list(source)] == pytest.approx(steady(2), abs=0.01)
        assert (source.progress, source.status, list(source)) == (1, "", [])


def test_a_paced_film_waits_for_its_frames_until_it_is_closed(tmp_path):
    source = open_source(str(write_film(tmp_path / "a.mp4", range(100))), paced=True)
    threading.Timer(0.3, source.close).start()
    assert all(frame.t < 90 for frame in source)


@pytest.mark.parametrize(("rotation", "shape"), [(0, (176, 480)), (90, (264, 320))])
def test_pixels_that_are_not_square_are_stretched_as_a_player_does(tmp_path, rotation, shape):
    path = write_film(tmp_path / "wide.mp4", steady(0.3), rotation=rotation, pixel_shape=Fraction(3, 2))
    with open_source(str(path)) as film:
        assert {frame.image.shape[:2] for frame in film} == {shape}


def test_a_film_that_was_trimmed_without_encoding_is_whole(tmp_path):
    with av.open(str(write_film(tmp_path / "whole.mp4", steady(6)))) as whole, av.open(tmp_path / "a.mp4", "w") as cut:
        stream = cut.add_stream_from_template(whole.streams.video[0])
        for packet in (packet for packet in whole.demux() if packet.size):
            packet.pts = packet.dts = packet.pts - round(4 / packet.time_base)  # before 0 they are kept, and not played
            packet.stream = stream
            cut.mux(packet)
    with open_source(str(tmp_path / "a.mp4")) as source:
        frames = list(source)
        assert (time_shown(frames[0].image), source.seconds, source.status) == (4, pytest.approx(2, abs=0.1), "")


@pytest.mark.parametrize(
    ("name", "written", "taken"),
    [
        ("a.mp4", "2024-12-24T18:30:00Z", datetime(2024, 12, 24, 18, 30, tzinfo=UTC)),
        ("a.mov", "1970-01-02T00:00:00Z", None),
        ("a.mp4", "2999-01-01T00:00:00Z", None),
        ("a.mp4", None, None),
        ("a.ts", None, None),
    ],
)
def test_a_film_tells_when_it_was_taken_if_its_clock_was_set(tmp_path, name, written, taken):
    with open_source(str(write_film(tmp_path / name, steady(0.2), taken=written))) as source:
        assert source.taken == taken
