"""The built wheel, installed away from the checkout, with its own templates, static files and data."""

import json
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from tests.processes import Installation, eventually

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[2]


def test_the_wheel_serves_the_demo_from_another_folder(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env/bin/python", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-compile", "-c", ROOT / "constraints.txt", wheel], check=True)

    site = Installation(tmp_path)
    site.command = [tmp_path / "env/bin/countersign"]
    with site.serving("--demo") as server, httpx2.Client(base_url=server.url, trust_env=False) as web:
        assert "登录" in web.get("/sign-in/", headers={"Accept-Language": "zh-CN"}).text
        form = {"username": "admin", "password": server.password}
        web.post("/sign-in/", data=form, headers={"X-CSRFToken": web.cookies["csrftoken"]})
        api = server.api(site.token())
        eventually(lambda: api.get("/actions").json()["items"])
        for path in ("/queue/", "/support/", "/quality/", "/static/css/tokens.css", "/api/v1/docs"):
            assert web.get(path, follow_redirects=True).url.path.startswith(path)
            assert web.get(path, follow_redirects=True).status_code == 200
    assert json.loads(site.run("evaluate", "starter", "--json").stdout)["samples"] >= 100
