"""Reading and writing messages on binary streams, with or without a length before each."""

import io
from typing import Any

from google.protobuf.message import DecodeError

from .._typing import Reader, Writer
from .wire import varint

MAX_SIZE = 64 * 1024 * 1024


def _read(stream: Reader, *size: int) -> bytes:
    data = stream.read(*size)
    if data is None:
        raise BlockingIOError("the stream has no data yet; messages need a blocking stream")
    if isinstance(data, str):
        raise TypeError("expected a binary stream, got a text stream; open it with 'rb'")
    return data


def is_source(source: Any) -> bool:
    """Whether it is a stream or bytes-like."""
    if not hasattr(source, "read"):
        try:
            memoryview(source)
        except TypeError:
            return False
    return True


def read_all(source: Any) -> bytes:
    if not is_source(source):
        raise TypeError(f"expected bytes or a binary stream, got {type(source).__qualname__}")
    return bytes(_read(source)) if hasattr(source, "read") else memoryview(source).tobytes()


def _read_length(stream: Reader) -> int | None:
    length = 0
    for shift in range(0, 70, 7):
        byte = _read(stream, 1)
        if not byte:
            if shift:
                raise DecodeError("the stream ends inside a message's length")
            return None
        length |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return length
    raise DecodeError("a message's length is malformed")


def read_delimited(stream: Reader, max_size: int) -> bytes | None:
    """The next message's bytes, or `None` at a clean end. Nothing past them is consumed."""
    if not hasattr(stream, "read"):
        raise TypeError(f"expected a binary stream, got {type(stream).__qualname__}")
    length = _read_length(stream)
    if length is None:
        return None
    if length > max_size:
        raise DecodeError(f"a message of {length} bytes is over max_size ({max_size})")
    chunks, missing = [], length
    while missing:  # pipes and sockets may give less than was asked for
        chunk = _read(stream, min(missing, MAX_SIZE))
        if not chunk:
            raise DecodeError(f"the stream ends {missing} bytes short of a {length}-byte message")
        chunks.append(chunk)
        missing -= len(chunk)
    return b"".join(chunks)


def write_all(stream: Writer, data: bytes) -> None:
    if not isinstance(stream, io.RawIOBase):
        stream.write(data)
        return
    rest = memoryview(data)
    while rest:  # an unbuffered stream may take only a part
        written = stream.write(rest)
        if written is None:
            raise BlockingIOError("the stream is full; messages need a blocking stream")
        rest = rest[written:]


def write_delimited(stream: Writer, data: bytes) -> None:
    write_all(stream, varint(len(data)) + data)
