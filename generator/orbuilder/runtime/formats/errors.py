"""The one place where the parsers' and printers' many exceptions become protobuf's two."""

from collections.abc import Iterator
from contextlib import contextmanager

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError, EncodeError


@contextmanager
def reading(descriptor: Descriptor, form: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise DecodeError(f"Cannot parse {descriptor.full_name} from {form}: {error}") from error


@contextmanager
def writing(descriptor: Descriptor, form: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise EncodeError(f"Cannot write {descriptor.full_name} as {form}: {error}") from error
