"""A small real model on Ollama, kept in the user's cache folder. The first start downloads 3.4 GB.

`python -m tests.live.local_model` sets it up and serves it until Ctrl-C.
"""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2
import platformdirs

HOME = platformdirs.user_cache_path("countersign-live")
SOURCE = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
NAME = "smollm2-live"
CONTEXT = 8192


def find_ollama():
    """The program from PATH or the cache, installed there from conda-forge if there is a micromamba."""
    installed = HOME / "ollama" / "bin" / "ollama"
    if not installed.exists() and not shutil.which("ollama") and shutil.which("micromamba"):
        create = ["micromamba", "create", "-y", "-p", HOME / "ollama", "-c", "conda-forge", "ollama=*=cpu*"]
        subprocess.run(create, check=True)
    return str(installed) if installed.exists() else shutil.which("ollama")


@contextmanager
def serving(ollama, context=CONTEXT):
    """Runs a server of its own on a free loopback port, and yields its OpenAI-compatible base URL."""
    (HOME / "home").mkdir(parents=True, exist_ok=True)
    host = f"127.0.0.1:{_free_port()}"
    environment = os.environ | {
        "HOME": str(HOME / "home"),
        "OLLAMA_MODELS": str(HOME / "models"),
        "OLLAMA_HOST": host,
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(context),
    }
    with (HOME / "ollama.log").open("w") as log:
        server = subprocess.Popen([ollama, "serve"], env=environment, stdout=log, stderr=log)
        try:
            if f"{NAME}:latest" not in _models(server, host):
                _create(ollama, environment)
            yield f"http://{host}/v1"
        finally:
            server.terminate()
            server.wait()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _models(server, host):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            listing = httpx2.get(f"http://{host}/api/tags", trust_env=False).json()
            return [model["name"] for model in listing["models"]]
        time.sleep(0.2)
    raise RuntimeError(f"Ollama did not start. See {HOME / 'ollama.log'}.")


def _create(ollama, environment):
    weights = HOME / SOURCE.partition("/")[2]
    if not (weights / "model.safetensors").exists():
        from huggingface_hub import snapshot_download

        wanted = ["*config.json", "tokenizer.json", "special_tokens_map.json", "model.safetensors"]
        snapshot_download(SOURCE, local_dir=weights, allow_patterns=wanted)
    (HOME / "Modelfile").write_text(f'FROM "{weights}"\n')
    create = [ollama, "create", NAME, "-q", "q8_0", "-f", HOME / "Modelfile"]
    subprocess.run(create, env=environment, check=True)


if __name__ == "__main__":
    if not (program := find_ollama()):
        raise SystemExit("Install Ollama, or micromamba to have it installed.")
    with serving(program) as url, suppress(KeyboardInterrupt):
        print(f"COUNTERSIGN_MODEL=openai:{NAME}\nOPENAI_BASE_URL={url}", flush=True)
        while True:
            time.sleep(3600)
