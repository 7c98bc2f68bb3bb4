"""A policy file as Markdown text."""

import io
import re
from pathlib import Path

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.extras import install_advice
from clausewalk.plumbing.files import MAX_POLICY_BYTES, MIB, read_bytes, read_text

# Pictures and fonts make a document far larger than its text.
MAX_DOCUMENT_BYTES = 64 * MIB
_CONVERTERS = {"DOCX": "DocxConverter", "PDF": "PdfConverter"}
_SUFFIXES = {".html": "HTML", ".htm": "HTML", ".xhtml": "HTML", ".docx": "DOCX", ".pdf": "PDF"}
_OTHER_FORMATS = {".doc", ".odt", ".pages", ".pptx", ".rtf", ".xls", ".xlsx"}
_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html)", re.IGNORECASE)
# What is left of a picture, and of a glyph that a PDF maps to no character.
_NOT_TEXT = re.compile(r"!\[[^\]\n]*\]\([^)\n]*\)|\(cid:\d+\)")


def read_policy(path: Path) -> str:
    """Markdown and plain text as they are; HTML, DOCX and PDF converted. Nothing is fetched."""
    data = read_bytes(path, limit=MAX_DOCUMENT_BYTES)
    if not data.strip():
        raise InputError(f"{path}: the file is empty. Give the file that holds the policy.")
    kind = _kind(path, data)
    text = _convert(path, kind, data) if kind else read_text(path, limit=MAX_POLICY_BYTES)
    if not any(character.isalpha() for character in _NOT_TEXT.sub("", text)):
        fix = (
            "If its pages are scans, run them through text recognition (OCR) first"
            if kind in ("PDF", "DOCX")
            else "Give the file that holds the policy"
        )
        raise InputError(f"{path}: no text was found in it. {fix}.")
    if len(text.encode()) > MAX_POLICY_BYTES:
        raise InputError(
            f"{path}: its text is over the limit of {MAX_POLICY_BYTES // MIB} MiB. Split the file."
        )
    return text


def _kind(path: Path, data: bytes) -> str | None:
    """By content where that tells, since downloads often have the wrong suffix or none."""
    suffix = path.suffix.lower()
    if data.startswith(b"%PDF-"):
        return "PDF"
    if data.startswith(b"PK\x03\x04") and b"word/document" in data:
        return "DOCX"
    if _HTML_START.match(data):
        return "HTML"
    if suffix in _OTHER_FORMATS or data.startswith(b"{\\rtf"):
        raise InputError(f"{path}: this format cannot be read. Save it as DOCX, PDF, HTML or plain text.")
    return _SUFFIXES.get(suffix)


def _convert(path: Path, kind: str, data: bytes) -> str:
    missing = InputError(f"{path}: reading {kind} needs more packages. {install_advice('docs')}")
    try:
        from markitdown import MissingDependencyException, StreamInfo, converters

        from clausewalk.formats.markup import PlainHtmlConverter
    except ImportError:
        raise missing from None
    if kind == "HTML":
        data = read_text(path, limit=MAX_DOCUMENT_BYTES).encode()
    # The one converter, on bytes: markitdown's front door would read a damaged file as plain text.
    converter = PlainHtmlConverter() if kind == "HTML" else getattr(converters, _CONVERTERS[kind])()
    if kind == "DOCX":
        converter._html_converter = PlainHtmlConverter()  # it goes through HTML, and has no option for how
    try:
        text: str = converter.convert(io.BytesIO(data), StreamInfo(charset="utf-8")).markdown
    except MissingDependencyException:
        raise missing from None
    except Exception as error:  # each parser has errors of its own
        raise InputError(
            f"{path}: not a readable {kind} file ({type(error).__name__}). It may be damaged or locked "
            "with a password. Save a fresh, unlocked copy."
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n").replace("\0", "").strip() + "\n"
