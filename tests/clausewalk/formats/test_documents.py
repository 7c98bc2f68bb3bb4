import io
import sys
import zipfile

import pytest

from clausewalk.formats.documents import read_policy
from clausewalk.plumbing.errors import InputError

RULE = "No refunds after 30 days."
FRENCH = "Les articles soldés ne sont ni repris ni échangés. Le délai de réponse est fixé à trente jours."


def docx(text):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>'
            '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Refunds</w:t></w:r></w:p>'
            f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>",
        )
    return file.getvalue()


def pdf(text):
    content = f"BT /F 12 Tf 72 700 Td ({text}) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def read(folder, name, data):
    (folder / name).write_bytes(data)
    return read_policy(folder / name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FRENCH, "utf-8-sig"),
        (FRENCH, "utf-16"),
        (FRENCH, "cp1252"),
        ("Возврат товара возможен в течение тридцати дней после покупки.", "cp1251"),
        ("購入から三十日を過ぎた商品は返金できません。セール品は返品できません。", "shift_jis"),
        ("购买超过三十天的商品不予退款。特价商品不能退货，发货后不能修改地址。", "gbk"),
    ],
)
def test_text_is_read_in_usual_encodings(tmp_path, text, encoding):
    assert read(tmp_path, "policy.txt", f"{text}\r\n".encode(encoding)) == f"{text}\n"


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        (
            "a.HTM",
            f"<h1>Refunds</h1><script>x()</script><p>{FRENCH}".encode("cp1252"),
            f"# Refunds\n\n{FRENCH}",
        ),
        ("a.html", f'<meta charset="shift_jis"><p>{FRENCH}'.encode(), FRENCH),
        ("a.docx", docx(FRENCH), f"# Refunds\n\n{FRENCH}"),
        ("a.pdf", pdf(RULE), RULE),
        ("download", pdf(RULE), RULE),
    ],
    ids=["html", "html-saved-again", "docx", "pdf", "no-suffix"],
)
def test_documents_become_markdown(tmp_path, name, data, text):
    assert read(tmp_path, name, data) == f"{text}\n"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.md", b" \n", "empty"),
        ("picture.html", b'<img alt="Policy" src="policy.png">', "no text"),
        ("scan.pdf", pdf(""), "OCR"),
        ("cut.pdf", pdf(RULE)[:60], "damaged"),
        ("cut.docx", docx(RULE)[:90], "damaged"),
        ("words.docx", RULE.encode(), "damaged"),
        ("old.rtf", b"{\\rtf1 No refunds.}", "Save it as"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_with_its_cause(tmp_path, name, data, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(tmp_path, name, data)


def test_only_documents_need_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "markitdown", None)
    assert read(tmp_path, "a.md", RULE.encode()) == RULE
    with pytest.raises(InputError, match=r"clausewalk\[docs\]"):
        read(tmp_path, "a.pdf", pdf(RULE))
