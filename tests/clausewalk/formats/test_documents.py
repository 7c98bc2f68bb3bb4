import io
import sys
import zipfile

import pytest

from clausewalk.formats.documents import read_policy
from clausewalk.generator.split import split_by_structure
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


def clauses_of(folder, name, data):
    return [clause.text for clause in split_by_structure(read(folder, name, data))]


@pytest.mark.parametrize(
    ("html", "clauses"),
    [
        ("<p>It costs $50<sup>1</sup> a day.", ["It costs $50[^1] a day."]),
        ("<p>Rooms over 20 m<sup>2</sup> cost more.", ["Rooms over 20 m² cost more."]),
        ("<p>Pay by the 1<sup>st</sup>.", ["Pay by the 1st."]),
        (
            "<p>It costs $50.<sup>1</sup> Pay by card.<p><sup>1</sup>Members pay nothing.",
            ["It costs $50.[^1] [^1] Members pay nothing.", "Pay by card."],
        ),
        (
            '<p>It costs $50<a id="r" href="#n">7</a>.<ol><li id="n">Not on Sundays. <a href="#r">7</a></ol>',
            ["It costs $50[^note1]. [^note1]: Not on Sundays."],
        ),
        (
            "<ul><li>Refunds need a receipt.<li>Keys cost $5.</ul>",
            ["Refunds need a receipt.", "Keys cost $5."],
        ),
        (
            "<ul><li>Never:</li><ul><li>Waive a fee.</li><li>Lend a key.</li></ul><li>Smile.</li></ul>",
            ["Never: Waive a fee.", "Never: Lend a key.", "Smile."],
        ),
        (
            "<table><tr><th rowspan=2>Tier<th colspan=2>Bags<tr><th>Free<th>Paid"
            "<tr><td rowspan=2>Gold<td>3<td>1<tr><td colspan=2>4</table>",
            [f"| Tier | Bags Free | Bags Paid | | Gold | {cells} |" for cells in ("3 | 1", "4 | 4")],
        ),
        (
            "<table><tr><td><h1>Keys</h1><p>Never lend one.<p>Ask for ID.</table>",
            ["[Keys] Never lend one.", "[Keys] Ask for ID."],
        ),
    ],
)
def test_markup_keeps_its_meaning(tmp_path, html, clauses):
    assert clauses_of(tmp_path, "a.html", html.encode()) == clauses


def test_a_word_file_keeps_its_footnotes_and_merged_cells(tmp_path):
    def paragraph(text, more=""):
        return f"<w:p><w:r><w:t>{text}</w:t></w:r>{more}</w:p>"

    def row(merge, first, second):
        merged = f"<w:tc><w:tcPr>{merge}</w:tcPr>{paragraph(first)}</w:tc>"
        return f"<w:tr>{merged}<w:tc>{paragraph(second)}</w:tc></w:tr>"

    rows = (
        row("", "Tier", "Bags")
        + row('<w:vMerge w:val="restart"/>', "Gold", "3")
        + row("<w:vMerge/>", "", "4")
    )
    body = paragraph("Keys cost $50", '<w:r><w:footnoteReference w:id="2"/></w:r>') + paragraph("Bags:")
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            "word/document.xml",
            f"<w:document {space}><w:body>{body}<w:tbl>{rows}</w:tbl></w:body></w:document>",
        )
        note = f'<w:footnote w:id="2">{paragraph("Not for members.")}</w:footnote>'
        archive.writestr("word/footnotes.xml", f"<w:footnotes {space}>{note}</w:footnotes>")
    clauses = clauses_of(tmp_path, "a.docx", file.getvalue())
    assert clauses[0] == "Keys cost $50[^note1] [^note1]: Not for members."
    assert clauses[-1] == "Bags: | Tier | Bags | | Gold | 4 |"
