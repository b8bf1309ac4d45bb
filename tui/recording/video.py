"""An H.264 MP4, by way of PyAV."""

from typing import BinaryIO

from ...engine.errors import InputError
from .picture import LARGE, Frame, draw_frame

_FRAMES_A_SECOND = 20


class VideoWriter:
    def __init__(self, file: BinaryIO, size: tuple[int, int]) -> None:
        try:
            import av
        except ImportError:
            raise InputError("MP4 needs PyAV: install blockstep with its mp4 extra, or write a .gif") from None
        self._from_image = av.VideoFrame.from_image
        self._container = av.open(file, "w", format="mp4")
        self._stream = self._container.add_stream("libx264", _FRAMES_A_SECOND, {"preset": "veryfast", "crf": "20"})
        width, height = LARGE.picture_size(*size)
        self._size = self._stream.cctx.width, self._stream.cctx.height = width - width % 2, height - height % 2
        self._stream.cctx.pix_fmt = "yuv420p"
        self._now, self._frames = 0.0, 0

    def add(self, frame: Frame, seconds: float) -> None:
        self._now += seconds
        picture = self._from_image(draw_frame(frame).crop((0, 0, *self._size))).reformat(format="yuv420p")
        while self._frames < round(self._now * _FRAMES_A_SECOND):
            picture.pts, self._frames = self._frames, self._frames + 1
            self._container.mux(self._stream.encode(picture))

    def close(self) -> None:
        self._container.mux(self._stream.encode())
        self._container.close()
