"""The manual's examples, against the demo site, and its links."""

import re
import shlex
from pathlib import Path

import pytest

from reshelf.demo.starter import stocked_demo
from tests.manual import examples

ROOT = Path(__file__).parents[2]


@pytest.fixture
def on_test_ports(live):
    with stocked_demo(live.service) as demo:
        yield lambda text: text.replace("http://127.0.0.1:7374", live.address).replace(
            "127.0.0.1:7375", demo.site
        )


def test_the_rest_examples(live, on_test_ports, monkeypatch, capsys):
    monkeypatch.setenv("RESHELF_TOKEN", live.service.home.token())
    names = {}
    exec(on_test_ports("".join(examples("rest.md", "python"))), names)
    *films, health = capsys.readouterr().out.splitlines()
    assert (len(films), "'ok'" in health) == (6, True)
    assert sum(bool(re.search(r" 19[0-8]\d ", film)) for film in films) >= 4
    assert (names["shelf"]["complete"], len(names["shelf"]["items"])) == (True, 10)


def test_the_command_examples(on_test_ports, reshelf, tmp_path):
    [lines] = examples("running.md", "sh")
    shelf, doctor, _, restored = (
        reshelf(*shlex.split(line)[1:], cwd=tmp_path) for line in on_test_ports(lines).splitlines()
    )
    assert "Terminator 2" in shelf.stdout
    assert "Service   running" in doctor.stdout
    assert "already there" in restored.stderr


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
