"""Printing a run in each paper format, and reading its pages back with an outside program."""

import re
import subprocess
import unicodedata
from functools import cache

from bellmark.generator.formats import html, latex, pdf
from support.tools import program, tex_engine


def compiled(source):
    """Run, once, the engine that line 1 names."""
    engine = tex_engine(source.read_text(encoding="utf-8"))
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", source.name]
    done = subprocess.run(command, cwd=source.parent, capture_output=True, check=False)
    log = source.with_suffix(".log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert not re.findall(r"Missing character.*|Overfull \\vbox.*|Rerun.*", log)
    return source.with_suffix(".pdf")


def pages(path):
    output = subprocess.run([program("pdftotext"), "-layout", path, "-"], capture_output=True, check=True)
    text = unicodedata.normalize("NFKC", output.stdout.decode())
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def print_as(format, run, folder, request):
    """Write the run, and return a function from a file's stem to that file as a PDF."""
    {"pdf": pdf, "latex": latex, "html": html}[format].write(run, folder)

    def as_pdf(stem):
        if format == "latex":
            return compiled(folder / f"{stem}.tex")
        if format == "html":
            with request.getfixturevalue("browser").new_page() as page:
                page.goto((folder / f"{stem}.html").as_uri())
                page.pdf(path=folder / f"{stem}.pdf", prefer_css_page_size=True)
        return folder / f"{stem}.pdf"

    return as_pdf


@cache
def pdf_text(data):
    """The text of a PDF's bytes, without any white space."""
    output = subprocess.run(
        [program("pdftotext"), "-raw", "-", "-"], input=data, capture_output=True, check=True
    )
    return "".join(unicodedata.normalize("NFKC", output.stdout.decode()).split())
