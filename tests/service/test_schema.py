"""Schemathesis, against the service's own description of itself."""

import subprocess
import sys

import pytest


@pytest.mark.timeout(900)
def test_no_request_gives_a_server_error(live, site, tmp_path, monkeypatch):
    monkeypatch.setattr("reshelf.labels.embedder.download", lambda models: models)
    live.recommend(site.url(1))
    # Real values beside the generated ones, or little would get past "no scraper reads this".
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        [dictionaries]
        sites = {{ values = ["{site.host}"] }}
        urls = {{ values = ["{site.url(1)}", "{site.url(2)}"] }}
        [parameters]
        "path.host" = {{ dictionary = "sites", probability = 0.8 }}
        "path.site" = {{ dictionary = "sites", probability = 0.8 }}
        "query.site" = {{ dictionary = "sites", probability = 0.8 }}
        "query.url" = {{ dictionary = "urls", probability = 0.8 }}
        "body.url" = {{ dictionary = "urls", probability = 0.8 }}
        "body.site" = {{ dictionary = "sites", probability = 0.8 }}
        """
    )
    run = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{live.address}/openapi.json"),
            *("--header", f"Authorization: {live.client.headers['authorization']}"),
            *("--phases", "coverage,fuzzing", "--max-examples", "25", "--seed", "1"),
            *("--checks", "not_a_server_error", "--suppress-health-check", "all", "--no-color"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "generated" in run.stdout
