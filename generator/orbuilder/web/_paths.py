"""The path templates of `google.api.http`, and their percent-encoding."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Final, NamedTuple, Self
from urllib.parse import unquote

_LITERAL: Final = r"[^/{}*:?#\s]+"
_SEGMENT: Final = rf"(?:\*\*?|{_LITERAL})"
_STEP: Final = rf"/(?:\{{(\w+(?:\.\w+)*)(?:=({_SEGMENT}(?:/{_SEGMENT})*))?\}}|({_SEGMENT}))"
_TEMPLATE: Final = re.compile(rf"(?P<steps>(?:{_STEP})+|/)(?::(?P<verb>{_LITERAL}))?")


def decode_for_matching(raw_path: str) -> str:
    """Decode a URL's path but for `/`, `:`, `%` and newlines, which would change how it matches.

    A byte that is not UTF-8 becomes a surrogate, which no field takes.
    """
    escaped = re.sub(r"%(?![0-9a-fA-F]{2})", "%25", raw_path)
    return unquote(re.sub(r"(?i)%(?=2f|3a|25|0a)", "%25", escaped), errors="surrogateescape")


class Segment(NamedTuple):
    text: str
    """A literal, `*` or `**`."""
    field: str
    """The path of the field that captures it, if one does."""

    @property
    def is_wildcard(self) -> bool:
        return self.text in ("*", "**")


@dataclass(frozen=True)
class PathTemplate:
    segments: tuple[Segment, ...]
    verb: str
    fields: Mapping[str, bool]
    """For each variable, whether it has several segments."""
    precedence: tuple[int, ...]
    """Of two that match a path, the lower one wins."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises `ValueError` if it is not a template."""
        if not (match := _TEMPLATE.fullmatch(text)):
            raise ValueError(f"{text!r} is not a path template")
        segments, fields = [], {}
        for field, pattern, plain in re.findall(_STEP, match["steps"]):
            parts = (plain or pattern or "*").split("/")
            segments += [Segment(decode_for_matching(part), field) for part in parts]
            if field in fields:
                raise ValueError(f"{text!r} has the variable {field} twice")
            if field:
                fields[field] = len(parts) > 1 or parts == ["**"]
        if [segment.text for segment in segments].count("**") > 1:
            raise ValueError(f"{text!r} has ** twice")
        # A verb comes first. Then from the left: a literal, the end of the path, `*` and `**`.
        ranks = [{"*": 2, "**": 3}.get(segment.text, 0) for segment in segments]
        verb = decode_for_matching(match["verb"] or "")
        return cls(tuple(segments), verb, fields, (not verb, *ranks, 1))

    def forms(self) -> list[Self]:
        """A route's parameter cannot match no segment, as `**` can. That takes a second route."""
        shorter = tuple(segment for segment in self.segments if segment.text != "**")
        return [self] if shorter == self.segments else [self, replace(self, segments=shorter)]

    def shape(self) -> str:
        """The template without its variables, such as `/v1/shelves/*:move`."""
        return self._path([segment.text for segment in self.segments])

    def parameter_names(self) -> list[str]:
        """A name for each wildcard: its field's, or in `shelves/*` the name `shelves_id`."""
        names: list[str] = []
        before = "segment"
        for segment in self.segments:
            if not segment.is_wildcard:
                before = segment.text
                continue
            is_alone = segment.field and [s.field for s in self.segments].count(segment.field) == 1
            name = re.sub(r"(?a)\W|^(?=\d)", "_", segment.field if is_alone else f"{before}_id")
            while name in names:
                name += "_"
            names.append(name)
        return names

    def route_path(self, names: list[str]) -> str:
        """The path as FastAPI spells it."""
        spelled, left = {"*": "{{{}}}", "**": "{{{}:path}}"}, iter(names)
        return self._path(
            [spelled[s.text].format(next(left)) if s.is_wildcard else s.text for s in self.segments]
        )

    def _path(self, parts: list[str]) -> str:
        return "/" + "/".join(parts) + (f":{self.verb}" if self.verb else "")

    def values(self, matched: list[str]) -> dict[str, str]:
        """Each variable's value, from what the wildcards matched in `decode_for_matching`."""
        parts: dict[str, list[str]] = {field: [] for field in ("", *self.fields)}
        left = iter(matched)
        for segment in self.segments:
            parts[segment.field].append(next(left) if segment.is_wildcard else segment.text)
        values = {}
        for field, has_several in self.fields.items():
            value = "/".join(parts[field])
            # As http.proto says: here an encoded slash stays so, unlike those between segments.
            values[field] = unquote(re.sub(r"%(?=2[fF])", "%25", value) if has_several else value)
        return values
