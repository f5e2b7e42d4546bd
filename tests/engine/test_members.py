import subprocess
import sys

import numpy as np
import pytest
import torch

from chatref import Engine
from chatref.engine.bundle import read_manifest
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.members import memory, onnx_runtime
from chatref.engine.members.network import load_member, pick_device
from chatref.engine.members.torch_runtime import TorchRuntime, precision

TEXTS = ["good game", "i will stab you now", "you idiot", "gays are vermin ok " * 9]


def runtime_on(bundle, device):
    spec = read_manifest(bundle).members[0]
    return TorchRuntime(
        *load_member(spec.backbone, bundle / spec.file, spec.lora_scale), torch.device(device)
    )


def test_the_quantised_model_matches_torch_in_any_batch_and_is_built_once(tiny_bundle, tmp_path, monkeypatch):
    bundle = Engine.load(tiny_bundle, profile="lite").bundle
    folder = onnx_runtime.ensure_built(bundle, bundle.manifest.members[0], tmp_path)
    quantised = onnx_runtime.OnnxRuntime(folder, 1)
    together = quantised.logits(TEXTS)
    assert together == pytest.approx(runtime_on(tiny_bundle, "cpu").logits(TEXTS), abs=0.25)
    assert together == pytest.approx(np.vstack([quantised.logits([text]) for text in TEXTS]), abs=0.02)

    monkeypatch.setattr(memory, "available_memory", lambda: 1_000_000_000)
    assert onnx_runtime.ensure_built(bundle, bundle.manifest.members[0], tmp_path) == folder
    (folder / "model.onnx").write_bytes(b"cut short")
    with pytest.raises(ChatrefError, match=r"Building .* needs 2.0 GB of free memory, and 1.0 GB is free"):
        onnx_runtime.ensure_built(bundle, bundle.manifest.members[0], tmp_path)


def test_running_out_of_memory_shrinks_the_batches(tiny_bundle, monkeypatch):
    runtime = runtime_on(tiny_bundle, "cpu")
    expected, forward = runtime.logits(TEXTS * 20), runtime._network.forward

    def small_card(ids, mask):
        if ids.numel() > 300:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return forward(ids, mask)

    monkeypatch.setattr(runtime._network, "forward", small_card)
    assert runtime.logits(TEXTS * 20) == pytest.approx(expected, abs=1e-4)
    assert runtime.batch_tokens == 256


def test_a_card_that_is_always_full_hands_over_to_the_cpu(tiny_bundle, monkeypatch):
    runtime = runtime_on(tiny_bundle, "cpu")
    expected, run = runtime.logits(TEXTS), runtime._run

    def full_card(ids):
        if runtime.device.type != "cpu":
            raise RuntimeError("MPS backend out of memory")
        return run(ids)

    runtime.device = torch.device("mps")
    monkeypatch.setattr(runtime, "_run", full_card)
    assert runtime.logits(TEXTS) == pytest.approx(expected)
    assert runtime.device.type == "cpu"


def test_half_precision_only_where_it_is_stable():
    cuda, cpu = torch.device("cuda"), torch.device("cpu")
    found = precision("roberta", cuda), precision("deberta-v2", cuda), precision("roberta", cpu)
    assert found == (torch.float16, torch.float32, torch.float32)


@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_the_best_device_is_chosen(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert pick_device().type == chosen


@pytest.mark.skipif(pick_device().type == "cpu", reason="needs a CUDA or MPS device")
def test_a_gpu_agrees_with_the_cpu(tiny_bundle):
    on_gpu = runtime_on(tiny_bundle, pick_device()).logits(TEXTS)
    assert on_gpu == pytest.approx(runtime_on(tiny_bundle, "cpu").logits(TEXTS), abs=0.1)
    assert Engine.load(tiny_bundle, config=Config.load()).members[0].runtime.device.type != "cpu"


def test_lite_never_imports_torch():
    program = (
        "import sys, chatref; chatref.Engine.load(profile='lite').classify('kys', tags=True);"
        "print(sorted({'torch', 'onnxruntime', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
