"""Protobuf's text format."""

import re
from functools import partial
from typing import Any, Final

from google.protobuf import text_encoding, text_format
from google.protobuf.message import Message

from .errors import decode_error, encode_error
from .members import M, descriptor_of, hides_members, parse, serialize, true_names
from .mirror import mirror_class
from .schema import ANY, pool_of
from .survey import Survey
from .text_input import ODD_ESCAPE, TextInput

# The type URLs that every supported version of text_format reads between brackets.
_PLAIN_URL: Final = re.compile(r"(?:[A-Za-z_][\w-]*\.){2}[A-Za-z_][\w-]*/[\w.]+", re.ASCII)


def to_text(raw: Message, *, print_unknown_fields: bool = False) -> str:
    """The message in text format, with non-ASCII text left as it is."""
    descriptor = descriptor_of(type(raw))
    try:
        survey = Survey(raw)
        needs = survey.needs
        if needs.aliases or needs.bytewise:
            raw = parse(
                mirror_class(descriptor, needs.files, bytewise=needs.bytewise), serialize(raw)
            )
        text = text_format.MessageToString(
            raw,
            as_utf8=True,
            descriptor_pool=pool_of(descriptor_of(type(raw))),
            message_formatter=partial(_unexpanded_any, survey) if survey.has_any else None,
            print_unknown_fields=print_unknown_fields,
        )
    except Exception as error:
        raise encode_error(descriptor, "text", error) from error
    return true_names(text) if needs.aliases else text


def from_text(raw_class: type[M], text: str) -> M:
    """A new message from text format."""
    if not isinstance(text, str):
        raise TypeError(f"text format must be str, not {type(text).__name__}")
    text = text.removeprefix("\ufeff")
    try:
        raw = _read_ordinary(raw_class, text)
        return _read_rewritten(raw_class, text) if raw is None else raw
    except Exception as error:
        raise decode_error(descriptor_of(raw_class), "text", error) from error


def _read_ordinary(raw_class: type[M], text: str) -> M | None:
    """What text_format makes of the text as it stands, unless that fails or is in doubt."""
    if hides_members(descriptor_of(raw_class)) or ODD_ESCAPE.search(text):
        return None
    try:
        raw = _read(raw_class, text)
        survey = Survey(raw)
    except Exception:
        return None
    return None if survey.needs.aliases or survey.opaque else raw


def _read_rewritten(raw_class: type[M], text: str) -> M:
    descriptor = descriptor_of(raw_class)
    rewritten = TextInput(descriptor, text)
    needs = rewritten.needs
    if not (needs.aliases or needs.bytewise):
        return _read(raw_class, rewritten.text)
    mirror = mirror_class(descriptor, needs.files, bytewise=needs.bytewise)
    return parse(raw_class, serialize(_read(mirror, rewritten.text)))


def _read(raw_class: type[M], text: str) -> M:
    return text_format.Parse(text, raw_class(), descriptor_pool=pool_of(descriptor_of(raw_class)))


def _unexpanded_any(survey: Survey, raw: Any, indent: int, as_one_line: bool) -> str | None:
    """The two fields of an Any whose expanded form could not be written or read back."""
    if raw.DESCRIPTOR.full_name != ANY:
        return None
    url, data = raw.type_url, raw.value
    if _PLAIN_URL.fullmatch(url) and (url, data) not in survey.opaque:
        return None
    lines = [
        f'{name}: "{text_encoding.CEscape(value, isinstance(value, str))}"'
        for name, value in (("type_url", url), ("value", data))
        if value
    ]
    return ("\n" + " " * indent).join(lines) or None
